import numpy as np
import pytest

from goeswith.data import Bundle, InputError, row_of
from goeswith.evaluation import BundleRec, Generation, OwnOrders, Plan, Youshu
from tests.evaluation.layouts import write_bundlerec, write_generation, write_youshu
from tests.shops import make_shop


@pytest.fixture
def bundlerec(tmp_path):
    return BundleRec(write_bundlerec(tmp_path / "bundlerec" / "food"))


def cases(exam):
    return [case for unit in exam.units for case in unit]


def history(shop, customer):
    return set(shop.orders.baskets[shop.orders.customers == customer].indices)


def test_a_category_is_the_longest_path_and_may_hold_a_comma(bundlerec):
    catalogue = bundlerec.catalogue
    (teapot,) = catalogue.ids.numbers(["teapot-red"])
    assert catalogue.categories[teapot] == "Home, Garden > teapot"


@pytest.mark.parametrize(("protocol", "siblings"), [("paper", True), ("strict", False)])
def test_only_the_paper_protocol_trains_on_a_test_bundles_sibling(bundlerec, protocol, siblings):
    split = bundlerec.split(Plan(task="explanation", protocol=protocol))
    trained, tested = ({int(b.id) for b in part.bundles} for part in (split.shop, split.exam))
    assert (len(trained), len(tested), trained & tested) == (96, 12, set())
    assert any(bundle ^ 1 in trained for bundle in tested) == siblings
    assert len(split.shop.orders) == (96 if siblings else 48)


def test_completion_hides_each_product_among_99_outside_its_bundle(bundlerec):
    for unit in bundlerec.split(Plan(task="completion")).exam.units:
        bundle = {int(case.targets[0]) for case in unit}
        for case in unit:
            assert len(set(case.candidates)) == 100
            assert set(case.candidates) & bundle == set(case.targets)
            assert set(case.query.items) == bundle - set(case.targets)


def test_a_seed_fixes_the_split_and_validation_is_apart_from_test(bundlerec):
    def tested(**plan):
        return {b.id for b in bundlerec.split(Plan(task="naming", **plan)).exam.bundles}

    assert tested(seed=1) == tested(seed=1) != tested(seed=2)
    assert tested().isdisjoint(tested(validation=True))


def test_strict_detection_gives_titles_to_all_products_or_none(bundlerec, tmp_path):
    def known(protocol):
        catalogue = bundlerec.split(Plan(task="detection", protocol=protocol)).shop.catalogue
        return {bool(text) for text in catalogue.titles + catalogue.categories}

    assert (known("paper"), known("strict")) == ({True, False}, {False})
    write_generation(tmp_path / "bundlerec_generation" / "food")
    assert known("strict") == {True}


def test_ranking_protocols_differ_only_in_what_the_history_gives_away(bundlerec):
    plans = (Plan(task="ranking", protocol=name) for name in ("paper", "strict", "no-overlap"))
    paper, strict, apart = splits = [bundlerec.split(plan) for plan in plans]
    assert "25 customers with 3 or more bundles are judged; the other 10" in paper.notes[0]
    for case, *twins in zip(*(cases(split.exam) for split in splits), strict=True):
        assert all(np.array_equal(twin.candidates, case.candidates) for twin in twins)
        user, items = case.query.customer, set(row_of(paper.shop.bundle_items, case.targets[0]))
        own = [s.shop.bundle_orders.bundles[s.shop.bundle_orders.customers == user] for s in splits]
        assert len(own[1]) == 2
        assert set(case.candidates).isdisjoint(own[1])
        assert items <= history(paper.shop, user)
        assert history(strict.shop, user) == set(strict.shop.bundle_items[own[1]].indices)
        assert items.isdisjoint(history(apart.shop, user))
        assert items.isdisjoint(apart.shop.bundle_items[own[2]].indices)
    assert not any(split.shop.sessions for split in splits)


def test_the_generation_layout_trains_on_its_training_file_alone(tmp_path):
    source = Generation(write_generation(tmp_path))
    split = source.split(Plan(task="completion"))
    assert (len(split.shop.orders), len(split.exam), len(split.valid)) == (45, 18, 12)
    first = cases(split.exam)[0]
    assert len(first.candidates) == len(split.shop.catalogue) - len(first.query.items)
    bare = source.split(Plan(task="explanation", protocol="unlabelled"))
    assert (bare.shop.bundles, bare.shop.sessions, bare.valid) == ((), (), None)


def test_an_unseen_domain_lends_no_label_or_order(tmp_path):
    source, plan = Generation(write_generation(tmp_path / "food")), {"task": "detection"}
    with pytest.raises(InputError, match="no other domain"):
        source.split(Plan(**plan, protocol="unseen-domain"))
    write_generation(tmp_path / "toys")
    split = source.split(Plan(**plan, protocol="unseen-domain"))
    assert [len(teacher.sessions) for teacher in split.teachers] == [45]
    assert (len(split.shop.orders), split.shop.bundles, split.valid) == (0, [], None)


def test_youshu_masks_training_bundles_but_not_tuning_ones(tmp_path):
    folder = write_youshu(tmp_path, [(0, 0), (1, 2)], [(0, 1)], [(0, 2), (0, 3)])
    (case,) = cases(Youshu(folder).split(Plan(task="ranking")).exam)
    assert (case.candidates.tolist(), case.targets.tolist()) == ([1, 2, 3, 4, 5], [2, 3])


def test_a_cold_split_ranks_only_the_new_bundles(tmp_path):
    source = Youshu(write_youshu(tmp_path, [(0, 0)], [(0, 1), (1, 2)], [(0, 4), (3, 5)]))
    split = source.split(Plan(task="ranking"))
    assert [cases(e)[0].candidates.tolist() for e in (split.valid, split.exam)] == [[1, 2], [4, 5]]


@pytest.fixture
def own():
    """Ninety orders of a and b, then ten later ones."""
    later = ["abc", "abd", "c", "abcdefgh", "cd", "ef", "ab", "gh", "a", "ce"]
    shop = make_shop(
        dict.fromkeys("abcdefgh", ""),
        ["ab"] * 90 + later,
        customers=["old"] * 91 + ["new"] + [None] * 8,
        days=range(100),
    )
    return OwnOrders(shop, lambda shop, seed: [Bundle("x", ("a", "b")), Bundle("y", ("b", "e"))])


def test_carts_come_whole_from_later_orders_and_name_no_customer(own):
    split = own.split(Plan(task="completion"))
    assert set(split.shop.orders.baskets.indices) == {0, 1}
    assert sorted(len(case.query.items) for case in cases(split.exam)) == [1, 1, 1, 1, 1, 2, 2, 5]
    assert all(case.query.customer is None for case in cases(split.exam))
    assert "by time: 90 to learn from, then 10" in split.notes[0]
    assert split.notes[1].startswith("2 later orders with one product")


def test_validation_on_own_orders_leaves_the_latest_tenth_alone(own):
    split = own.split(Plan(task="completion", validation=True))
    assert len(split.shop.orders) == 80
    assert {int(case.targets[0]) for case in cases(split.exam)} <= {0, 1}


def test_ranking_on_own_orders_hides_the_bundle_and_counts_short_histories(own):
    split = own.split(Plan(task="ranking"))
    assert sorted(sorted(case.targets) for case in cases(split.exam)) == [[0], [0], [0], [0, 1]]
    assert all({0, 1}.isdisjoint(case.query.items) for case in cases(split.exam))
    assert "6 later orders that hold none" in split.notes[1]
    assert "3 are from guests or first-time customers" in split.notes[1]


def test_detection_on_own_orders_mixes_two_orders_that_share_nothing(own):
    carts = own.split(Plan(task="detection")).exam.sessions
    assert carts
    assert all(sorted(sum(cart.bundles, ())) == sorted(set(cart.items)) for cart in carts)


@pytest.mark.parametrize(("domain", "judged"), [("electronic", 214), ("food", 218)])
def test_the_published_data_has_the_papers_ranking_users(shared, domain, judged):
    split = BundleRec(shared / "data" / "bundlerec" / domain).split(Plan(task="ranking"))
    assert len(split.exam) == judged
