from dataclasses import replace

import numpy as np
import pytest

from goeswith import Bundler
from goeswith.data import Slot
from goeswith.discovery import resembles
from tests.shops import make_shop, noise, shuffled, untitled

FLAVOURS = ["Plain", "Garlic", "Lemon", "Ginger", "Mango", "Onion"]
CURRY, RICE, NAAN, MUG = (
    {f"{noun.lower()}{n}" for n in range(6)} for noun in ("Curry", "Rice", "Naan", "Mug")
)
TITLES = untitled(40) | {
    item: f"{FLAVOURS[int(item[-1])]} {item[:-1].title()}"
    for item in sorted(CURRY | RICE | NAAN | MUG)
}
TYPES = [title.partition(" ")[2] for title in TITLES.values()]


def orders_of(count, *slots, seed=0):
    """Each takes one product of each slot, and none twice."""
    rng, baskets = np.random.default_rng(seed), [[] for _ in range(count)]
    for basket in baskets:
        for options in slots:
            basket.append(rng.choice(sorted(set(options) - set(basket))))
    return baskets


def model_of(*baskets, titles=TITLES, **products):
    orders = shuffled(sum(baskets, noise(900, 40)))
    return Bundler().fit(make_shop(titles, orders, types=TYPES, **products))


def layout(bundle):
    return {(frozenset(slot.items), slot.pick) for slot in bundle.slots}


def one_each(*slots):
    return {(frozenset(options), 1) for options in slots}


@pytest.fixture(scope="module")
def model():
    return model_of(orders_of(150, CURRY, RICE, NAAN), orders_of(120, MUG, MUG, MUG))


def test_each_opportunity_is_listed_once_in_the_shape_that_suits_it(model):
    found = {bundle.shape: bundle for bundle in model.discover(rules={})}
    assert len(found) == len(model.bundles) == 2
    assert layout(found["choice"]) == one_each(CURRY, RICE, NAAN)
    assert {slot.label for slot in found["choice"].slots} == {"Curry", "Rice", "Naan"}
    assert layout(found["pick"]) == {(frozenset(MUG), 3)}
    assert (found["choice"].evidence.orders, found["pick"].evidence.orders) == (150, 120)
    assert sum(found["pick"].evidence.shares.values()) == pytest.approx(3, abs=0.01)


@pytest.mark.parametrize("shape", ["fixed", "choice", "pick"])
def test_rules_choose_the_shapes(model, shape):
    assert {bundle.shape for bundle in model.discover(rules={"shapes": [shape]})} == {shape}


def test_one_pair_does_not_make_a_deal_of_its_types():
    alone = [[item, basket[0]] for item in sorted(CURRY | RICE) for basket in noise(40, 40)]
    [bundle] = model_of(alone, [["curry1", "rice2"]] * 80).discover()
    assert (bundle.shape, bundle.items) == ("fixed", ("curry1", "rice2"))


def test_a_set_of_one_type_that_most_buy_whole_is_no_pick():
    trio = sorted(MUG)[:3]
    [bundle] = model_of([trio] * 70, orders_of(50, trio, trio)).discover()
    assert (bundle.shape, list(bundle.items)) == ("fixed", trio)


def test_an_option_that_does_not_belong_or_costs_far_more_is_left_out():
    prices = np.array([30.0 if item == "curry0" else 8 for item in TITLES])
    alone = [["rice5", basket[0]] for basket in noise(60, 40)]
    [bundle] = model_of(orders_of(300, CURRY, RICE - {"rice5"}), alone, prices=prices).discover(1)
    assert layout(bundle) == one_each(CURRY - {"curry0"}, RICE - {"rice5"})


def test_types_that_meet_by_chance_make_no_deals():
    rng, items = np.random.default_rng(0), list(TITLES)[34:]
    baskets = [rng.choice(items, size, replace=False) for size in rng.integers(1, 9, 4000)]
    assert Bundler().fit(make_shop(TITLES, baskets, types=TYPES)).discover() == []


def test_the_list_is_in_order_of_the_money_at_stake():
    prices = np.array([20.0 if item in MUG else 2 for item in TITLES])
    meals = orders_of(200, CURRY, RICE) + orders_of(30, CURRY) + orders_of(20, RICE)
    mugs, meal = model_of(
        meals, orders_of(60, MUG, MUG), orders_of(40, MUG), prices=prices
    ).discover()
    assert (mugs.evidence.one_short, mugs.evidence.at_stake) == (
        40,
        round(40 * 20 * (60 / 100) ** 2, 2),
    )
    assert (meal.evidence.one_short, meal.evidence.at_stake) == (
        50,
        round(50 * 2 * (200 / 250) ** 2, 2),
    )


def test_without_prices_no_money_is_claimed(model):
    assert {bundle.evidence.at_stake for bundle in model.discover(rules={})} == {None}


@pytest.mark.parametrize(("dozens", "sets"), [(1, 100), (12, 1200)])
def test_a_slot_holds_the_units_that_buyers_take_for_one_set(dozens, sets):
    shop = model_of(orders_of(100, CURRY, NAAN)).shop
    is_naan = np.isin(shop.orders.baskets.indices, shop.catalogue.ids.numbers(NAAN))
    orders = replace(shop.orders, quantities=(1.0 + is_naan) * dozens)
    [bundle] = Bundler().fit(replace(shop, orders=orders)).discover()
    assert {slot.label: slot.quantity for slot in bundle.slots} == {"Curry": 1, "Naan": 2}
    assert (bundle.evidence.orders, bundle.evidence.sets) == (100, sets)


@pytest.mark.parametrize(
    ("units", "sets"), [([1, 1, 1, 1], 2), ([9, 1, 0, 0], 1), ([4, 3, 3, 0], 5), ([5, 0, 0, 0], 0)]
)
def test_a_set_of_a_pick_has_different_products(units, sets):
    shop = make_shop(untitled(4), [[str(n) for n in np.flatnonzero(units)]])
    orders = replace(shop.orders, quantities=np.array([n for n in units if n], float))
    ledger = Bundler().fit(replace(shop, orders=orders)).ledger
    assert ledger.evidence([Slot((0, 1, 2, 3), pick=2)]).sets == sets


def test_the_usual_filling_is_one_that_sells():
    baskets = ["02"] * 4 + ["03"] * 5 + ["12"] * 3 + ["2"] * 9
    ledger = Bundler().fit(make_shop(untitled(4), baskets)).ledger
    assert ledger.best_filling([Slot((1, 0)), Slot((2, 3))]).tolist() == [0, 3]


def test_recipes_are_filled_and_listed_whatever_their_evidence(model):
    recipes = ["curries + mug", "Curry + Rice + Naan", "Curry + Curry + Rice"]
    found = {b.evidence.orders: b for b in model.discover(rules={"recipes": recipes[:2]})}
    assert (layout(found[0]), layout(found[150])) == (
        one_each(CURRY, MUG),
        one_each(CURRY, RICE, NAAN),
    )
    [bundle] = model.discover(1, {"recipes": recipes[2:]})
    assert layout(bundle) == {(frozenset(CURRY), 2), (frozenset(RICE), 1)}
    meal = found[150].slots
    later = model.discover(rules={"recipes": recipes[1:2]}, rejected=[meal])
    assert [bundle.shape for bundle in later] == ["pick"]


def test_a_theme_or_a_category_narrows_the_list():
    festive = sorted(MUG)[:4]
    titles = TITLES | {item: f"Christmas {TITLES[item]}" for item in festive}
    baskets = orders_of(150, CURRY, RICE) + orders_of(200, MUG, MUG)
    model = model_of(baskets, titles=titles, categories=TYPES)
    [bundle] = model.discover(rules={"theme": "christmas"})
    assert [(slot.label, sorted(slot.items)) for slot in bundle.slots] == [
        ("Christmas Mug", festive)
    ]
    [bundle] = model.discover(rules={"only_categories": ["Curry", "Rice"]})
    assert layout(bundle) == one_each(CURRY, RICE)


def test_an_incumbent_deal_stays_with_todays_options():
    model = model_of(orders_of(300, CURRY, RICE), orders_of(120, MUG, MUG))
    [first] = model.discover(1)
    assert first.shape == "pick"
    earlier = [Slot(tuple(sorted(CURRY)[:4])), Slot(tuple(RICE))]
    [kept] = model.discover(1, incumbents=[earlier])
    assert layout(kept) == one_each(CURRY, RICE)


def test_a_rejected_deal_bars_its_sets_but_a_rejected_set_leaves_the_deal():
    deal, pick = [Slot((1, 2, 3)), Slot((4, 5, 6))], [Slot((1, 2, 3, 4, 5), pick=3)]
    assert resembles([1, 4], deal)
    assert not resembles(deal, [1, 4])
    assert resembles([1, 2], pick)
    assert not resembles(pick, [1, 2, 3])
    assert not resembles([1, 2], deal)


def test_one_regular_among_the_guests_backs_no_bundle():
    usual = [["0", "1", "2", "3"], ["4", "5", "6", "7"]] * 8
    habit = [
        ["mug0", "rice0", *items, extra[0]]
        for items, extra in zip(usual, noise(16, 40), strict=True)
    ]
    assert not any("mug0" in bundle.items for bundle in model_of(habit).discover())
    strangers = [["mug0", "rice0", *items] for items in noise(16, 40)]
    assert [set(bundle.items) for bundle in model_of(strangers).discover()] == [{"mug0", "rice0"}]


@pytest.mark.parametrize(("known", "size"), [(False, 2), (True, 3)])
def test_a_rare_trio_of_unrelated_things_needs_known_customers(known, size):
    baskets = noise(3000, 40) + [["40", "41", "42"]] * 12
    customers = [f"c{n}" for n in range(len(baskets))] if known else None
    bundles = Bundler().fit(make_shop(untitled(43), baskets, customers)).discover()
    assert max(len(bundle.items) for bundle in bundles) == size


def test_a_recipe_that_cannot_be_filled_is_reported(model):
    model.discover(1, {"recipes": ["Curry + Rice + Naan"], "max_size": 2})
    assert model.listing.proposals.note.startswith("The recipe “Curry + Rice + Naan” can't be")
    model.discover(1, {"recipes": ["Curry + Rice + Naan"]})
    assert model.listing.proposals.note == ""


def test_a_busy_shops_rare_sets_are_found_whole(monkeypatch):
    monkeypatch.setattr("goeswith.discovery.coverage.MOST_ORDERS", 300)
    sets = [[str(40 + 4 * n + at) for at in range(4)] for n in range(10)]
    planted = [items for items in sets for _ in range(30)]
    short = [items[:3] for items in sets for _ in range(6)]
    baskets = shuffled(noise(6000, 40) + planted + short)
    shop = make_shop(untitled(80), baskets, [f"c{n}" for n in range(len(baskets))])
    found = Bundler().fit(shop).discover()
    assert {frozenset(bundle.items) for bundle in found} == set(map(frozenset, sets))
