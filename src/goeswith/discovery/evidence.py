"""What the orders say about one set of products."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from goeswith.data import GUEST, Evidence, Floats, Indices, row_of
from goeswith.discovery.seasons import Calendar, Season
from goeswith.discovery.significance import beyond_chance, significance_level
from goeswith.signals import OrderSignals
from goeswith.signals.cooccurrence import MIN_CUSTOMERS, MIN_LIFT
from goeswith.workers import in_runs, map_parts

# A set has failed only if its earlier pace would have put it in this many of the later orders.
FAIR_TRIAL = 6
SETS_PER_PART = 64


class Ledger:
    """Looks sets of products up in a shop's orders. Counts include large and repeated orders."""

    def __init__(self, signals: OrderSignals) -> None:
        self._signals = signals
        self._orders = signals.orders

    def evidence_for_all(self, sets: Sequence[Indices]) -> list[Evidence]:
        parts = in_runs(sets, SETS_PER_PART)
        return [evidence for part in map_parts(_evidence_for, parts, self) for evidence in part]

    def evidence(self, items: Indices, chosen_at: str | None = None) -> Evidence:
        """For a set chosen in an earlier run, give that run's `chosen_at` to have it tested."""
        whole = self._signals.holding(items.tolist())
        customers = self._orders.customers[whole]
        guest_orders = int(np.count_nonzero(customers == GUEST))
        lift = self._signals.cooccurrence.lift(items) if len(whole) else None
        season = self._season(items, whole)
        later_orders, held = self._held(items, whole, chosen_at)
        return Evidence(
            orders=len(whole),
            customers=len(np.unique(customers)) - bool(guest_orders) if self._known else None,
            guest_orders=guest_orders,
            lift=lift and round(lift, 2),
            revenue=self._revenue(items, whole),
            by_month=season.by_month,
            months=season.months,
            seasonal=season.seasonal,
            chosen_at=chosen_at or self._latest,
            later_orders=later_orders,
            held=held,
        )

    def backs(self, items: Indices) -> bool:
        """Whether the set's best-attached product joins the others beyond chance."""
        counted = self._signals.cooccurrence
        customers = len(np.unique(counted.customers[counted.holding(items)]))
        if customers < MIN_CUSTOMERS or len(items) < 2:
            return False
        seen = np.full(len(items), customers)
        return bool(beyond_chance(seen, 1, *counted.joining(items.tolist()), self._level).any())

    def _held(
        self, items: Indices, whole: Indices, chosen_at: str | None
    ) -> tuple[int | None, bool | None]:
        """Its orders since it was chosen, and whether they are still beyond chance."""
        times = self._orders.times
        if chosen_at is None or times is None or len(items) < 2:
            return None, None
        seen = int(times.searchsorted(np.datetime64(chosen_at), side="right"))
        if seen == len(times):
            return None, None
        counted = self._signals.cooccurrence
        start, holding = int(counted.rows.searchsorted(seen)), counted.holding(items)
        earlier = int(holding.searchsorted(start))
        later, later_orders = len(holding) - earlier, len(whole) - int(whole.searchsorted(seen))
        chance = counted.joining(items.tolist(), start)[0].max()
        if later >= max(MIN_CUSTOMERS, MIN_LIFT * chance):
            return later_orders, True
        due = earlier * (len(counted.rows) - start) / max(start, 1)
        return later_orders, False if max(due, later) >= FAIR_TRIAL else None

    def _season(self, items: Indices, whole: Indices) -> Season:
        if self._calendar is None:
            return Season({}, (), False)
        by_item = self._signals.by_item
        launch = by_item.indices[by_item.indptr[items]].max() if len(whole) else 0
        return self._calendar.season(whole, launch)

    def _revenue(self, items: Indices, whole: Indices) -> float | None:
        if self._orders.revenue is None:
            return None
        by_item = self._signals.by_item
        places = [row_of(by_item, item).searchsorted(whole) for item in items.tolist()]
        lines = by_item.indptr[items][:, None] + places
        return round(float(self._revenue_by_item[lines].sum(dtype=float)), 2)

    @cached_property
    def _calendar(self) -> Calendar | None:
        times = self._orders.times
        return None if times is None or not len(times) else Calendar(times)

    @cached_property
    def _latest(self) -> str | None:
        times = self._orders.times
        return None if times is None or not len(times) else str(times[-1])

    @cached_property
    def _revenue_by_item(self) -> Floats:
        """Each line's revenue, in step with `OrderSignals.by_item`."""
        baskets = self._orders.baskets
        lines = (self._orders.revenue, baskets.indices, baskets.indptr)
        return np.nan_to_num(sparse.csr_array(lines, baskets.shape).tocsc().data)

    @cached_property
    def _known(self) -> bool:
        """Whether any order names its customer."""
        return bool((self._orders.customers != GUEST).any())

    @cached_property
    def _level(self) -> float:
        return significance_level(self._signals.cooccurrence.counts)


def _evidence_for(sets: Sequence[Indices], ledger: Ledger) -> list[Evidence]:
    return [ledger.evidence(items) for items in sets]
