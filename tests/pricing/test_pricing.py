from dataclasses import replace
from itertools import chain, combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goeswith import pricing
from goeswith.data import Catalogue, Slot, as_slots, filling
from tests.shops import make_shop, untitled


def priced(prices, costs=None, sold=0, slots=None, discount=0.1, min_margin=0.2, items=None):
    costs = np.array(costs or [np.nan] * len(prices), float)
    catalogue = make_shop(untitled(len(prices)), prices=np.array(prices), costs=costs).catalogue
    slots = slots or as_slots(catalogue.ids)
    terms = pricing.suggest(slots, filling(slots), catalogue, discount, min_margin)
    items = items or filling(slots)
    return terms and pricing.priced(slots, items, catalogue, terms, sold, min_margin)


@pytest.mark.parametrize(
    ("prices", "suggested"),
    [((0.85, 1.25), 1.89), ((4.95, 9.95), 13.49), ((32, 26.5), 52.99), ((400.5, 148.5), 494)],
)
def test_about_a_tenth_comes_off_with_a_tidy_ending(prices, suggested):
    assert priced(prices).suggested == suggested


@pytest.mark.parametrize(("currency", "suggested"), [("JPY", 399), ("", 399), ("USD", 394)])
def test_a_currency_without_cents_gets_whole_prices(currency, suggested):
    catalogue = Catalogue.of(["a", "b"], prices=np.array([255.0, 184]), currency=currency)
    slots = as_slots(catalogue.ids)
    assert pricing.suggest(slots, ["a", "b"], catalogue).base == suggested
    price = pricing.priced(slots, ["a", "b"], catalogue, pricing.Terms(percent=10))
    assert (price.regular, price.suggested) == (439, 395.1 if currency == "USD" else 395)
    own = pricing.priced(slots, ["a", "b"], catalogue, pricing.Terms(base=399.99))
    assert (own.suggested, own.least_saving) == (399.99, 39.01)


def test_the_margin_floor_limits_the_discount():
    result = priced((20, 20), costs=(15, 15))
    assert (result.floor, result.suggested) == (37.5, 37.99)


def test_there_is_no_discount_when_the_margin_is_already_too_thin():
    assert priced((20, 20), costs=(19, 19)).saving == 0


def test_break_even_pays_for_the_discount_to_those_who_buy_the_set_anyway():
    assert replace(priced((30, 20), sold=90), suggested=45).break_even == 10
    assert replace(priced((30, 20), costs=(20, 10), sold=90), suggested=45).break_even == 30
    assert replace(priced((30, 20), costs=(20, 10), sold=90), suggested=25).break_even is None


def test_an_unknown_price_gives_no_price():
    assert priced((5, np.nan)) is None


@given(st.integers(1, 10**6), st.floats(0, 1), st.floats(0, 0.9), st.floats(0, 0.95))
def test_a_discount_never_breaks_the_floor(cents, cost_share, discount, margin):
    costs = (round(cents * cost_share) / 100, 0)
    result = priced((cents / 100, 0), costs, discount=discount, min_margin=margin)
    assert 0 < result.suggested <= result.regular
    assert result.saving == 0 or result.margin >= margin - 1e-6


@given(st.integers(50, 10**7), st.floats(0.03, 0.9))
def test_the_discount_stays_within_two_points(cents, discount):
    assert abs(priced((cents / 100, 0), discount=discount).discount - discount) <= 0.0201


MEAL = Slot(tuple("0123"), "Curry"), Slot(tuple("45"), "Rice")


def test_options_of_much_the_same_price_get_one_price_and_a_dear_one_a_surcharge():
    prices = (8.95, 8.95, 9.45, 12.95, 2.95, 2.95)
    usual, dear = priced(prices, slots=MEAL), priced(prices, slots=MEAL, items="34")
    assert (usual.base, usual.suggested, usual.surcharges) == (10.49, 10.49, {"3": 4})
    assert (dear.regular, dear.suggested) == (15.9, 14.49)


def test_options_of_many_prices_get_a_percentage():
    price = priced((10, 4, 20, 30, 3, 6), slots=MEAL)
    assert (price.base, price.percent, price.suggested, price.least_saving) == (None, 10, 11.7, 0.7)


def test_a_pick_has_a_better_price_for_twice_as_many():
    price = priced([3.7] * 6, slots=[Slot(tuple("012345"), "Bag", pick=3)])
    assert (price.base, price.tiers) == (9.99, (pricing.Tier(6, price=18.99),))


def test_a_slot_of_several_units_counts_them_all():
    assert priced((1, 10), slots=[Slot(("0",), quantity=4), Slot(("1",))]).regular == 14


@settings(max_examples=300)
@given(
    st.lists(
        st.tuples(st.sampled_from([200, 210, 230, 400, 900]), st.floats(0, 0.8)),
        min_size=6,
        max_size=6,
    ),
    st.sampled_from([MEAL, (Slot(tuple("012345"), pick=2, quantity=3),)]),
    st.sampled_from([0.1, 0.3]),
)
def test_no_way_to_fill_a_deal_breaks_the_floor_or_costs_more_than_its_parts(
    parts, slots, discount
):
    prices = [cents / 100 for cents, _ in parts]
    costs = [int(cents * share) / 100 for cents, share in parts]
    for way in product(*(combinations(slot.items, slot.pick) for slot in slots)):
        price = priced(prices, costs, slots=slots, discount=discount, items=[*chain(*way)])
        assert price.suggested <= price.regular
        assert (price.margin >= 0.2 - 1e-9, price.under_floor) == (True, False)
