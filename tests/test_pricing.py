from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from goeswith.pricing import price
from tests.shops import make_shop, untitled


def priced(prices, costs=(np.nan, np.nan), sold=0, **options):
    shop = make_shop(untitled(2), prices=np.array(prices), costs=np.array(costs))
    return price(np.array([0, 1]), shop.catalogue, sold, **options)


@pytest.mark.parametrize(
    ("prices", "suggested"),
    [((0.85, 1.25), 1.89), ((4.95, 9.95), 13.49), ((32, 26.5), 52.99), ((400, 149), 494)],
)
def test_about_a_tenth_comes_off_with_a_tidy_ending(prices, suggested):
    assert priced(prices).suggested == suggested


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
