"""How many orders would have held a set had nothing changed, going by comparable products."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal, TypeAlias

import numpy as np
from scipy.special import betainc

from goeswith.data import Floats, Indices, Mask, Slot, options_in, row_of, top_k
from goeswith.signals import OrderSignals

Verdict: TypeAlias = Literal["sells more", "sells less", "no clear change", "too early"]

LEVEL = 0.9
FEWEST_DAYS = 14  # on each side of the launch
DAYS_BEFORE, DAYS_AFTER = 182, 91  # further from the launch, no products stay comparable
USUAL_WAIT, LONGEST_WAIT, FEW_ORDERS = 28, 56, 10  # until no sign of a change is itself a result
COMPARABLES = 20
STRAYS = 0.002  # the share of orders, at each end, whose dates may be wrong
# These were chosen with benchmarks/launches.py.
HALF_LIFE_DAYS = 42
SELECTION_BIAS = 1.0  # standard deviations by which a chosen set's recent orders were luck
PRIOR_LINES = 30  # the weight of the whole shop beside the comparable products
LEAST_VARIATION = 0.2  # how far a set drifts even from products that keep in step
MARGIN = 0.1  # a smaller change, as a share of the expected orders, is no clear one


@dataclass(frozen=True, kw_only=True)
class Estimate:
    days: int  # since the launch, as far as they are judged
    orders: int  # that held the set in those days
    expected: float  # had nothing changed
    interval: tuple[int, int]  # of `expected`, with the chance of the count itself
    comparables: Indices
    by_day: Floats  # `expected`, spread over the days

    @property
    def extra(self) -> float:
        return self.orders - self.expected

    @property
    def extra_interval(self) -> tuple[int, int]:
        return self.orders - self.interval[1], self.orders - self.interval[0]

    @property
    def verdict(self) -> Verdict:
        least, most = self.extra_interval
        if self.days < FEWEST_DAYS:
            return "too early"
        if least > MARGIN * self.expected:
            return "sells more"
        if most < -MARGIN * self.expected:
            return "sells less"
        wait = LONGEST_WAIT if self.expected < FEW_ORDERS else USUAL_WAIT
        return "too early" if self.days < wait else "no clear change"


class Timeline:
    """A shop's dated orders, in days since a launch. They run from `start` to before `stop`."""

    def __init__(self, signals: OrderSignals, launch: date) -> None:
        assert signals.orders.times is not None
        self.signals, self.launch = signals, launch
        dates = signals.orders.times.astype("datetime64[D]")
        self.days: Indices = (dates - np.datetime64(launch)).astype(int)
        # A few mistyped dates must not stretch it.
        early, late = np.quantile(self.days, [STRAYS, 1 - STRAYS], method="nearest")
        real = self.days[(self.days > early - LONGEST_WAIT) & (self.days < late + LONGEST_WAIT)]
        self.start, self.stop = int(real[0]), int(real[-1]) + 1

    def first_on_sale(self, slots: Sequence[Slot[int]]) -> int:
        """The day by which enough products had sold to fill the slots."""
        by_item, days = self.signals.by_item, [self.start]
        for slot in slots:
            firsts = sorted(day for i in slot.items for day in self.days[row_of(by_item, i)[:1]])
            days.append(int(firsts[slot.pick - 1]) if len(firsts) >= slot.pick else self.stop)
        return max(days)


def estimate(
    timeline: Timeline,
    slots: Sequence[Slot[int]],
    holding: Indices,
    chosen: date,
    promoted: Indices | Sequence[int] = (),
) -> Estimate | None:
    """None if too few orders from either side of the launch could have held the set.

    `holding` are the orders that did. `promoted` products are in other bundles on sale, and so a
    last resort for comparison.
    """
    orders, day = timeline.signals.orders, timeline.days
    span = range(max(timeline.first_on_sale(slots), -DAYS_BEFORE), min(timeline.stop, DAYS_AFTER))
    start, launch, stop = day.searchsorted([span.start, 0, span.stop])
    if start >= launch or launch >= stop or day[start] > -FEWEST_DAYS:
        return None
    weights = np.exp2(day[start:launch] / HALF_LIFE_DAYS)
    before, after = orders.baskets[start:launch], orders.baskets[launch:stop]
    own = np.zeros(before.shape[1], bool)
    own[list(options_in(slots))] = True

    held = holding[(holding >= start) & (holding < launch)]
    recent, squares = weights[held - start].sum(), np.square(weights[held - start])
    # Only the orders that its choice could see were favoured by it.
    seen = day[held] <= (chosen - timeline.launch).days
    luck = SELECTION_BIAS * squares[seen].sum() / np.sqrt(squares.sum() or 1)
    typical = np.square(weights).sum() / weights.sum()  # the weight of one order
    usual = (recent + typical / 2) * np.exp(-luck / (recent + typical))

    sold, sold_after = weights @ before, after.sum(axis=0)
    share = weights / np.maximum(np.diff(before.indptr), 1)  # a large order says little
    comparables = _comparable((share * (before @ own)) @ before, share @ before, own, promoted)
    others = ~own & (sold > 0)
    shop = (stop - launch) / weights.sum()
    if sold[others].sum() >= weights.sum() / 2:
        shop = sold_after[others].sum() / sold[others].sum()
    then, now = sold[comparables], sold_after[comparables]
    growth = (now.sum() + PRIOR_LINES * shop) / (then.sum() + PRIOR_LINES)

    expected = usual * growth
    variance = (
        LEAST_VARIATION**2 + _drift(then, now, growth, typical) + typical / max(recent, typical)
    )
    pace = after[:, comparables].sum(axis=1) + PRIOR_LINES / weights.sum()
    by_day = np.bincount(day[launch:stop], pace, span.stop)
    return Estimate(
        days=span.stop,
        orders=int(np.count_nonzero((holding >= launch) & (holding < stop))),
        expected=float(expected),
        interval=_interval(expected, variance),
        comparables=comparables,
        by_day=by_day * expected / (by_day.sum() or 1),
    )


def _comparable(
    together: Floats, sold: Floats, own: Mask, promoted: Indices | Sequence[int]
) -> Indices:
    """The products most often bought with the set's own, which share their buyers and season."""
    closeness = np.full(len(sold), -np.inf)
    others = ~own & (sold > 0)
    if others.any():
        closeness[others] = together[others] / (sold[others] + np.median(sold[others]))
    untouched = closeness.copy()
    untouched[list(promoted)] = -np.inf
    return top_k(
        untouched if np.isfinite(untouched).sum() >= COMPARABLES else closeness, COMPARABLES
    )


def _drift(then: Floats, now: Floats, growth: float, typical: float) -> float:
    """The variance of products' growth, relative to their group's and beyond what chance gives."""
    expected = then * growth
    chance = (1 + growth * typical) / (expected + 1)
    # One product that is new or has run out must not speak for all.
    excess = np.minimum(np.log((now + 1) / (expected + 1)) ** 2, 1) - chance
    weights = (chance + LEAST_VARIATION) ** -2
    return max(float(np.average(excess, weights=weights)), 0) if len(then) else 0


def _interval(mean: float, variance: float) -> tuple[int, int]:
    """Of a count whose rate has this mean, and this variance relative to its square."""
    counts = np.arange(int(mean * (1 + 6 * np.sqrt(variance)) + 20))
    at_most = betainc(1 / variance, counts + 1, 1 / (1 + mean * variance))  # negative binomial
    low, high = at_most.searchsorted([(1 - LEVEL) / 2, (1 + LEVEL) / 2])
    return int(low), int(high)
