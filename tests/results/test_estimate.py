from datetime import date

import numpy as np
import pytest

from goeswith.data import Orders, as_slots
from goeswith.results.estimate import Timeline, estimate
from goeswith.signals import OrderSignals

LAUNCH = date(2025, 5, 1)
SET = as_slots([0, 1])


def judged(baskets_on, days=range(-112, 56), slots=SET, chosen=LAUNCH, promoted=()):
    orders = [(day, basket) for day in days for basket in baskets_on(day)]
    times = np.datetime64(LAUNCH, "s") + np.array([day for day, _ in orders], "timedelta64[D]")
    signals = OrderSignals(Orders.of([basket for _, basket in orders], 80, times=times))
    return estimate(Timeline(signals, LAUNCH), slots, signals.holding(slots), chosen, promoted)


def steady(day):
    return [[0, 1], *([item] for item in range(40, 80))]


def test_a_season_that_its_neighbours_share_is_not_the_bundles_doing():
    def baskets(day):
        seasonal = [[0, 1, 2 + day % 20], *([item] for item in range(2, 22))]
        return seasonal * (1 if day < 0 else 4) + steady(day)[1:]

    found = judged(baskets)
    assert (found.verdict, set(found.comparables)) == ("no clear change", set(range(2, 22)))
    assert found.expected == pytest.approx(224, rel=0.15)
    assert judged(baskets, promoted=range(2, 22)).verdict == "sells more"


def test_only_orders_that_its_choice_saw_are_expected_to_fall_back():
    assert judged(steady).expected < 52
    assert judged(steady, chosen=date(2024, 1, 1)).expected == pytest.approx(56, abs=1)


def test_the_days_before_a_product_existed_are_no_part_of_its_pace():
    assert judged(lambda day: steady(day)[day < -20 :]).verdict == "no clear change"
    assert judged(lambda day: steady(day)[day < -5 :]) is None


def test_a_mistyped_date_does_not_make_it_late():
    found = judged(lambda day: steady(day)[: 1 if day > 5 else None], [*range(-112, 5), 9000])
    assert (found.days, found.verdict) == (5, "too early")


def test_sets_that_were_picked_for_a_lucky_run_are_not_said_to_sell_less():
    rng = np.random.default_rng(0)
    bought = rng.random((168, 40)) < 0.15
    lucky = bought[:112].sum(axis=0).argsort()[-8:]

    def baskets(day):
        return [[2 * n, 2 * n + 1] for n in np.flatnonzero(bought[day + 112])]

    found = [judged(baskets, slots=as_slots([2 * n, 2 * n + 1])) for n in lucky]
    assert {one.verdict for one in found} == {"no clear change"}
    assert 0.15 * 56 < np.mean([one.expected for one in found]) < bought[:112, lucky].mean() * 56
