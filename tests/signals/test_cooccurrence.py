from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from goeswith.data import Orders, Slot
from goeswith.signals import OrderSignals

START = np.datetime64("2025-01-01T12:00:00")


def counted(baskets, products, days=None, places=None, customers=None):
    times = None if days is None else START + np.asarray(days) * np.timedelta64(1, "D")
    orders = replace(Orders.of(baskets, products, customers, times), places=places)
    return OrderSignals(orders).cooccurrence


def drawn(orders, products, seed=0, largest=4):
    rng = np.random.default_rng(seed)
    return [rng.choice(products, n, replace=False) for n in rng.integers(1, largest + 1, orders)]


@given(st.lists(st.sets(st.integers(0, 7), min_size=1, max_size=6), min_size=1, max_size=30))
def test_every_way_of_asking_gives_the_same_counts(baskets):
    pairs = counted([list(b) for b in baskets], 9, days=np.arange(len(baskets)) // 8)
    dense, items = pairs.baskets.toarray(), np.arange(9)
    cart = pairs.among(items)
    assert (cart.orders == dense.T @ dense).all()
    assert cart.recent == pytest.approx(dense.T * pairs.weights @ dense, rel=1e-4)
    twice = pairs.shared(items, items[3:], fewest=2)
    assert (twice.orders == cart.orders[twice.row, twice.column + 3]).all()
    assert len(twice.row) == (cart.orders[:, 3:] >= 2).sum()
    assert pairs.expected(items[:, None], items) == pytest.approx(cart.expected, rel=1e-4)


def test_a_pair_has_one_lift_however_it_is_asked_for():
    pairs = counted(drawn(2000, 30) + [[3, 4]] * 90, 30)
    cart = pairs.among(np.array([3, 4]))
    assert pairs.lift([3, 4]) == pytest.approx(cart.orders[0, 1] / cart.expected[0, 1], rel=1e-3)
    assert pairs.lift([3, 4]) > 3


@pytest.mark.parametrize("largest", [3, 12])
@pytest.mark.parametrize(
    "slots",
    [
        [0, range(1, 15)],
        [range(10), range(10, 25)],
        [range(8), range(8, 12), range(12, 20)],
        [Slot(tuple(range(12)), pick=2)],
        [Slot(tuple(range(16)), pick=3)],
    ],
)
def test_groups_meet_as_often_as_chance_says(slots, largest):
    slots = [slot if isinstance(slot, Slot) else Slot(tuple(np.ravel(slot))) for slot in slots]
    assert counted(drawn(20_000, 30, largest=largest), 30).lift(slots) == pytest.approx(1, abs=0.12)


@pytest.mark.parametrize("apart", ["days", "places"])
def test_products_that_only_share_a_season_or_a_store_have_no_lift(apart):
    baskets = drawn(9000, 30) + [basket + 30 for basket in drawn(1000, 10)]
    when = {"days": np.arange(10_000) // 25, "places": np.arange(10_000) // 200}
    assert counted(baskets, 40, **{apart: when[apart]}).lift([30, 31]) == pytest.approx(1, abs=0.25)


def test_many_like_stores_and_days_do_not_explain_a_pair_away():
    rng = np.random.default_rng(0)
    baskets = drawn(3000, 60) + [[60, 61]] * 15
    baskets = [baskets[row] for row in rng.permutation(len(baskets))]
    pairs = counted(baskets, 62, np.arange(3015) // 8, rng.integers(0, 457, 3015))
    assert pairs.lift([60, 61]) == pytest.approx(counted(baskets, 62).lift([60, 61]), 0.05)


@pytest.mark.parametrize("interval", [7, 14, 30, 35, 61])
def test_a_guest_order_that_repeats_on_a_schedule_counts_once(interval):
    rng = np.random.default_rng(0)
    renewals = np.r_[np.arange(0, 365, interval), np.arange(3, 365, interval)]
    strangers = rng.integers(0, 365, 20)
    days = np.r_[np.arange(1460) // 4, renewals, strangers]
    baskets = drawn(1460, 40) + [[40, 41]] * len(renewals) + [[42, 43]] * 20
    by_day = np.argsort(days, kind="stable")
    pairs = counted([baskets[row] for row in by_day], 44, days[by_day])
    assert pairs.counts[40] <= 2
    assert pairs.counts[42] == 20


def test_a_subscriber_may_skip_a_delivery():
    days = np.r_[np.arange(1460) // 4, [0, 31, 90, 120, 151, 212, 243, 304, 334]]
    baskets, by_day = drawn(1460, 40) + [[40, 41]] * 9, np.argsort(days, kind="stable")
    assert counted([baskets[row] for row in by_day], 42, days[by_day]).counts[40] == 1


def test_a_weekly_market_has_no_subscribers():
    weeks = np.r_[np.arange(800) // 20, np.random.default_rng(0).integers(0, 40, 50)]
    baskets, by_week = drawn(800, 40) + [[40, 41]] * 50, np.argsort(weeks, kind="stable")
    assert counted([baskets[row] for row in by_week], 42, 7 * weeks[by_week]).counts[40] == 50


def test_large_orders_and_a_customers_repeats_are_left_out():
    baskets = [range(80), [0, 1], [0, 1], [0, 1], *[[2]] * 20]
    pairs = counted(baskets, 80, customers=[0, 1, 1, 2, *range(3, 23)])
    assert pairs.rows[pairs.holding([0, 1])].tolist() == [2, 3]


def test_no_orders_are_no_fault():
    pairs = counted([], 3, days=np.zeros(0, int))
    assert not pairs.among(np.arange(3)).expected.any()
    assert pairs.lift([0, 1]) is None
