from dataclasses import replace

import pytest

import goeswith
from goeswith import Bundler, GoeswithError, InputError, UnknownIdError, demo
from goeswith.bundler import tasks
from tests.shops import make_shop, noise, untitled

TEA = ["TEA-BWL", "TEA-JUG", "TEA-POT"]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return goeswith.read(*demo.write_shop(tmp_path_factory.mktemp("shop")))


@pytest.fixture(scope="module")
def model(shop):
    return Bundler().fit(shop)


def answers(model):
    return (
        model.detect([*TEA, "DOG-BWL"]),
        model.complete(["TEA-POT"]),
        model.complete([], intent="yoga"),
        model.rank(items=["COF-DRP"]),
        model.rank("C0649"),
        model.explain(TEA),
        model.name(TEA),
        [(bundle, bundle.evidence) for bundle in model.discover()],
    )


def test_the_chain_finds_the_tea_set(model):
    assert TEA in [sorted(bundle.items) for bundle in model.discover()]
    assert [sorted(bundle.items) for bundle in model.detect([*TEA, "DOG-LED"])] == [TEA]
    assert {one.item for one in model.complete(["TEA-POT"], k=2)} == {"TEA-JUG", "TEA-BWL"}
    assert sorted(model.rank(items=["TEA-POT"], k=1)[0].bundle.items) == TEA
    assert sorted(model.grow(["TEA-POT"], size=3).items) == TEA
    assert "tea" in model.explain(TEA).intent
    assert "Tea" in model.name(TEA)[0]


def test_best_sellers_that_go_with_nothing_are_in_no_bundle(model):
    listed = {item for bundle in model.discover() for item in bundle.items}
    assert listed.isdisjoint({"HOM-MUG", "HOM-TWL", "HOM-TOT"})


def test_a_catalogue_alone_gives_ideas_and_no_bundles(shop):
    model = Bundler().fit(replace(shop, orders=shop.orders.split(0)[0]))
    assert model.discover() == []
    ideas = model.ideas()
    assert len(ideas) >= 5
    assert all(idea.evidence.orders == 0 and idea.name and idea.intent for idea in ideas)


def test_fifty_orders_give_ideas(shop):
    model = Bundler().fit(replace(shop, orders=shop.orders.split(50 / len(shop.orders))[0]))
    assert len(model.ideas(kept=[bundle.items for bundle in model.discover()])) >= 5


def test_a_saved_model_gives_the_same_answers(model, tmp_path):
    model.discover()
    model.save(tmp_path)
    assert answers(goeswith.load(tmp_path)) == answers(model)


def test_a_model_saved_by_other_methods_is_fitted_again(model, tmp_path, monkeypatch):
    model.discover()
    monkeypatch.setattr(tasks.Tasks, "state", lambda _: {"version": 0, "completer": "unreadable"})
    model.save(tmp_path)
    assert answers(goeswith.load(tmp_path)) == answers(model)


def test_a_second_fit_starts_afresh(shop):
    model = Bundler().fit(shop)
    model.warm().fit(make_shop(untitled(30), noise(300, 30) + [["1", "2"]] * 30))
    assert [one.bundle.items for one in model.rank()] == [("1", "2")]
    assert model.complete(["1"], k=1)[0].item == "2"


def test_an_unknown_id_is_named(model):
    for ask in (model.detect, model.complete, model.explain, model.name, model.describe):
        with pytest.raises(UnknownIdError, match="'NOPE'"):
            ask(["TEA-POT", "NOPE"])
    with pytest.raises(UnknownIdError, match="bundle 'NOPE'"):
        model.rank(candidates=["NOPE"])


def test_an_unknown_customer_gets_the_best_bundles_and_is_told_so(model):
    strangers, anyones = model.rank("nobody@example.com"), model.rank()
    assert [one.bundle for one in strangers] == [one.bundle for one in anyones]
    assert strangers[0].reason != anyones[0].reason
    assert "nobody@" not in strangers[0].reason


def test_sparse_ids_come_back_as_they_were_written():
    shop = make_shop({"7": "", "5000": "", "900000000": ""}, [["7", "900000000"]] * 5 + [["5000"]])
    assert Bundler().fit(shop).complete([7], k=1)[0].item == "900000000"


def test_what_is_out_of_stock_is_never_suggested(model):
    short = model.with_stock({"TEA-JUG": 0})
    assert "TEA-JUG" not in [one.item for one in short.complete(["TEA-POT"], k=100)]
    assert short.complete(["TEA-POT"], candidates=["TEA-JUG"]) == []
    assert all("TEA-JUG" not in one.bundle.items for one in short.rank(k=100))
    assert "TEA-JUG" in [one.item for one in model.complete(["TEA-POT"])]


def test_rules_may_be_a_dict_and_hold_for_every_later_question(shop):
    model = Bundler().fit(shop)
    model.discover(rules={"ban_products": ["TEA-JUG"]})
    assert "TEA-JUG" not in [one.item for one in model.complete(["TEA-POT"], k=100)]
    assert "TEA-JUG" not in model.grow(["TEA-POT"]).items


def test_one_discontinued_product_in_a_cart_does_not_bring_back_the_others():
    baskets = [["0", "1"]] * 30 + [[str(2 + n % 5), "7"] for n in range(300)]
    model = Bundler().fit(make_shop(untitled(8), baskets, days=range(330)))
    assert "1" not in [one.item for one in model.complete(["0"])]


def test_supplied_bundles_keep_their_ids_and_are_the_ones_ranked(tmp_path):
    titles = {"pot": "Teapot", "jug": "Milk Jug", "ink": "Ink", "pen": "Fountain Pen"}
    bundles = [(["pot", "jug"], "tea time", None), (["ink", "pen"], "", None)]
    Bundler().fit(make_shop(titles, [["pot"], ["ink"]], bundles=bundles)).save(tmp_path)
    best = goeswith.load(tmp_path).rank(items=["pot"])[0].bundle
    assert (best.id, best.items, best.intent) == ("0", ("pot", "jug"), "tea time")
    assert best.name


@pytest.mark.parametrize(
    "ask",
    [
        lambda model: model.complete(["TEA-POT"], k=0),
        lambda model: model.discover(top=-1),
        lambda model: model.name([]),
        lambda model: model.grow([]),
        lambda model: model.complete([], intent="tea " * 1000),
        lambda model: Bundler().fit("orders.csv"),
    ],
)
def test_a_bad_argument_is_refused(model, ask):
    with pytest.raises(InputError):
        ask(model)


def test_an_unfitted_model_says_so():
    with pytest.raises(GoeswithError, match="not fitted"):
        Bundler().discover()
