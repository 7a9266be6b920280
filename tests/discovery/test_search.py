from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from goeswith import Bundler
from goeswith.data import as_slots
from goeswith.discovery import Rules, Scope, Shortlist, candidates, search, why_short
from tests.shops import make_shop, noise, shuffled, untitled

TEA = {"pot": "Stoneware Teapot", "jug": "Stoneware Milk Jug", "bowl": "Stoneware Sugar Bowl"}
BAGS = {"red": "Lunch Bag Red", "blue": "Lunch Bag Blue", "green": "Lunch Bag Green"}


def found(shop, **options):
    return [set(bundle.items) for bundle in Bundler().fit(shop).discover(**options)]


def shop_with(*planted, orders=600, **more):
    baskets = noise(orders, 60) + [list(items) for items, times in planted for _ in range(times)]
    return make_shop(untitled(60) | TEA | BAGS, shuffled(baskets), **more)


def test_finds_planted_sets_whole_and_nothing_else():
    assert found(shop_with((TEA, 30), (["1", "2"], 25))) == [{"1", "2"}, set(TEA)]


@pytest.mark.parametrize(("kind", "items"), [("complement", TEA), ("collection", BAGS)])
def test_rules_choose_the_kind(kind, items):
    [bundle] = Bundler().fit(shop_with((TEA, 20), (BAGS, 90))).discover(rules={"kinds": [kind]})
    assert (set(bundle.items), bundle.kind) == (set(items), kind)


def test_a_set_that_shoppers_keep_whole_is_not_split_for_its_titles():
    mixed = ["red", "blue", "pot"]
    assert found(shop_with((mixed, 40), (["red", "pot"], 6))) == [set(mixed)]


def test_a_product_that_seldom_joins_is_left_out():
    assert found(shop_with((["pot", "jug"], 60), (TEA, 6))) == [{"pot", "jug"}]


def test_a_rare_pair_needs_no_threshold():
    baskets = noise(9970, 300) + [["pot", "jug"]] * 30
    assert found(make_shop(untitled(300) | TEA, baskets)) == [{"pot", "jug"}]


def test_a_small_shop_gets_its_one_clear_pair():
    assert found(shop_with((["pot", "jug"], 14), orders=36)) == [{"pot", "jug"}]


@pytest.mark.parametrize("seed", range(5))
def test_best_sellers_and_big_orders_make_no_bundles(seed):
    rng = np.random.default_rng(seed)
    sales = 1 / np.arange(2, 202)
    sizes = np.minimum(rng.zipf(1.7, 3000), 150)
    baskets = [rng.choice(200, size, p=sales / sales.sum()).astype(str) for size in sizes]
    assert found(make_shop(untitled(200), baskets)) == []


@pytest.mark.parametrize("extras", [0, 1], ids=["the same order", "with other things"])
def test_one_wholesaler_is_one_customer(extras):
    repeats = [[*TEA, *basket[:extras]] for basket in noise(80, 60, seed=1)]
    baskets = noise(600, 60) + repeats + [list(TEA)]
    titles = untitled(60) | TEA
    assert found(make_shop(titles, baskets, [None] * 600 + ["trade"] * 80 + ["ann"])) == []
    assert found(make_shop(titles, baskets, [f"c{n}" for n in range(681)])) == [set(TEA)]


def test_a_wholesaler_does_not_hide_what_many_customers_buy():
    repeats = [[*TEA, basket[0]] for basket in noise(100, 60, seed=1)]
    baskets = noise(600, 60) + repeats + [list(TEA)] * 20
    customers = [None] * 600 + ["trade"] * 100 + [f"c{n}" for n in range(20)]
    assert found(make_shop(untitled(60) | TEA, baskets, customers)) == [set(TEA)]


def test_two_huge_orders_are_not_bundles():
    baskets = noise(50, 200) + [list(untitled(200))] * 2
    assert found(make_shop(untitled(200), baskets)) == []


def test_a_wide_catalogue_needs_no_dense_matrix():
    pairs = np.random.default_rng(0).integers(0, 50_000, (100_000, 2)).astype(str).tolist()
    assert found(make_shop(untitled(50_000), pairs + [["7", "8"]] * 12)) == [{"7", "8"}]


def test_single_item_orders_give_an_empty_list_and_say_why():
    model = Bundler().fit(make_shop(TEA, [["pot"], ["jug"], ["bowl"]] * 20))
    assert model.discover() == []
    assert "only one product" in why_short(model.signals, 0, 50)


def test_products_that_stopped_selling_are_left_out_unless_in_stock():
    baskets = shuffled(noise(200, 60) + [["pot", "jug"]] * 40) + noise(400, 60, seed=1)
    days = np.arange(len(baskets)) // 2
    titles = untitled(60) | TEA
    assert found(make_shop(titles, baskets, days=days)) == []
    assert found(make_shop(titles, baskets, days=days, stock=np.full(63, 5.0))) == [{"pot", "jug"}]


def test_sold_out_products_are_left_out():
    stock = np.full(66, np.nan)
    stock[60] = 0
    assert found(shop_with((TEA, 30), stock=stock)) == [{"jug", "bowl"}]


def test_kept_and_rejected_bundles_do_not_come_back_in_part():
    shop = shop_with((TEA, 30), (BAGS, 30))
    assert found(shop, kept=[TEA]) == [set(BAGS)]
    assert found(shop, rejected=[[*BAGS, "withdrawn"]]) == [set(TEA)]


def test_rules_ban_feature_and_bound_bundles():
    prices = np.array([1.0] * 60 + [20, 10, 10, 2, 2, 2])
    categories = [""] * 60 + ["Home > Tea"] * 3 + ["Home > Bags"] * 3
    shop = shop_with((TEA, 40), (BAGS, 30), prices=prices, categories=categories)
    assert found(shop, rules=Rules(ban_products=["pot"])) == [{"jug", "bowl"}, set(BAGS)]
    assert found(shop, rules=Rules(ban_categories=["tea"])) == [set(BAGS)]
    assert found(shop, top=1) == [set(TEA)]
    assert found(shop, top=1, rules=Rules(feature_categories=["home>bags"])) == [set(BAGS)]
    assert found(shop, rules=Rules(max_price=6)) == [set(BAGS)]
    assert {len(items) for items in found(shop, rules=Rules(max_size=2))} == {2}


def test_a_season_brings_back_what_sold_in_it():
    winter = shuffled(noise(300, 60) + [list(TEA)] * 30)
    summer = shuffled(noise(300, 60, seed=1) + [list(BAGS)] * 30)
    shop = make_shop(untitled(60) | TEA | BAGS, winter + summer, days=[10] * 330 + [190] * 330)
    assert found(shop) == [set(BAGS)]
    assert found(shop, rules=Rules(season=["January"])) == [set(TEA)]


@pytest.mark.parametrize(
    ("sales", "rules", "stays"),
    [(30, Rules(), True), (8, Rules(), False), (30, Rules(ban_products=["1"]), False)],
)
def test_an_incumbent_stays_until_a_clearly_better_set_comes(sales, rules, stays):
    shop = shop_with((["1", "2"], sales), (["3", "4"], 45))
    model = Bundler().fit(shop)
    scope = Scope.of(rules, shop.catalogue, model.signals)
    asked = scope, model.signals.types, model.explainer.coherence
    assert search(*asked, Shortlist((), ()), 1)[0] == as_slots([3, 4])
    [kept] = search(*asked, Shortlist((), ()), 1, incumbents=[[2, 1]])
    assert kept == as_slots([1, 2] if stays else [3, 4])
    # It gains no rank, and a set that the orders do not back has no claim to a place.
    listed = search(*asked, Shortlist((), ()), 5, incumbents=[[1, 2], [5, 6]])
    assert listed[0] == as_slots([3, 4])
    assert as_slots([5, 6]) not in listed


def test_the_size_of_parts_changes_nothing(monkeypatch):
    shop = shop_with((TEA, 30), (BAGS, 40), (["1", "2"], 25))
    whole = found(shop)
    monkeypatch.setattr(candidates, "WORK_PER_PART", 50)
    assert found(shop) == whole
    assert len(whole) == 3


BACKGROUND = noise(600, 200)


@settings(max_examples=15, phases=[Phase.generate])
@given(st.lists(st.sets(st.integers(0, 24), min_size=2, max_size=7), min_size=1, max_size=10))
def test_a_list_never_repeats_itself(planted):
    baskets = BACKGROUND + [[str(item) for item in items] for items in planted] * 15
    bundles = Bundler().fit(make_shop(untitled(200), baskets)).discover()
    assert bundles
    assert max(Counter(item for bundle in bundles for item in bundle.items).values()) <= 2
    assert all(len(set(a.items) & set(b.items)) < 2 for a, b in combinations(bundles, 2))
    assert len({bundle.name.casefold() for bundle in bundles}) == len(bundles)
    for bundle in bundles:
        assert 2 <= len(bundle.items) <= 5
        assert bundle.evidence.orders == sum(set(bundle.items) <= set(b) for b in baskets)
