"""What the orders say about one set of products."""

import calendar
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from goeswith.data import GUEST, Evidence, Floats, Indices
from goeswith.discovery.significance import beyond_chance, luck_allowed
from goeswith.signals import OrderSignals
from goeswith.signals.chance import chance_of_joining, holds
from goeswith.workers import map_parts

EARLIER_SHARE = 0.8
# A bundle sells in a month when it has this much of its usual share of orders then.
IN_SEASON = 0.5
MONTHS_CHARTED = 120
SETS_PER_PART = 64


class Ledger:
    """Looks sets of products up in all of a shop's orders, big and repeated ones too."""

    def __init__(self, signals: OrderSignals) -> None:
        self._signals = signals
        self._orders = signals.orders
        self._sizes = signals.orders.sizes

    def evidence_for_all(self, sets: Sequence[Indices]) -> list[Evidence]:
        parts = (sets[at : at + SETS_PER_PART] for at in range(0, len(sets), SETS_PER_PART))
        return [evidence for part in map_parts(_evidence_for, parts, self) for evidence in part]

    def evidence(self, items: Indices) -> Evidence:
        rows = self._signals.holding(items)
        customers = self._orders.customers[rows]
        known = customers[customers != GUEST]
        rests = self._rests(items)
        chance = self._chance(items, rests, len(self._orders))
        by_month, months = self._by_month(rows)
        later_orders, held = self._held(items, rows, rests)
        return Evidence(
            orders=len(rows),
            customers=len(set(known.tolist())) if self._has_customers else None,
            guest_orders=len(rows) - len(known),
            lift=round(len(rows) / chance.max(), 2) if len(rows) and chance.any() else None,
            revenue=self._revenue(items, rows),
            by_month=by_month,
            months=months,
            later_orders=later_orders,
            held=held,
        )

    def backs(self, items: Indices) -> bool:
        """Whether the orders are enough to call the set a bundle."""
        rows = self._signals.holding(items)
        return self._backed(items, rows, self._rests(items), len(self._orders))

    def _rests(self, items: Indices) -> list[Indices]:
        """For each product, the orders that hold all the others."""
        members = items.tolist()
        if len(members) < 2:
            return [np.empty(0, np.int32)]
        return [self._signals.holding([o for o in members if o != item]) for item in members]

    def _chance(self, items: Indices, rests: list[Indices], end: int) -> Floats:
        """How often each product would join the others by chance, in the orders before `end`."""
        counts = [self._signals.holding([item]).searchsorted(end) for item in items]
        shares = np.array(counts) / max(self._orders.baskets.indptr[end], 1)
        rests = [rest[: rest.searchsorted(end)] for rest in rests]
        # However large an order is, it can hold the product only once.
        return np.array(
            [
                chance_of_joining(self._sizes[rest] - len(items) + 1, share, shares.sum() - share)
                .clip(max=1)
                .sum()
                for rest, share in zip(rests, shares, strict=True)
            ]
        )

    def _backed(self, items: Indices, rows: Indices, rests: list[Indices], end: int) -> bool:
        """Whether, in the orders before `end`, the best-attached product joins beyond chance."""
        customers = self._orders.customers[rows[: rows.searchsorted(end)]]
        known = customers[customers != GUEST]
        voices = len(customers) - len(known) + len(set(known.tolist()))
        if not voices or len(items) < 2:
            return False
        possible = np.array([rest.searchsorted(end) for rest in rests], float)
        chance = self._chance(items, rests, end)
        return bool(
            beyond_chance(np.full(len(items), voices), 1, chance, possible, self._luck).any()
        )

    def _held(
        self, items: Indices, rows: Indices, rests: list[Indices]
    ) -> tuple[int | None, bool | None]:
        """Test the set on the earlier orders alone; if it passes, see how the later ones went."""
        if self._orders.times is None:
            return None, None
        split = int(len(self._orders) * EARLIER_SHARE)
        later = len(rows) - int(rows.searchsorted(split))
        if not self._backed(items, rows, rests, split):
            return later, None
        counts = [
            len(r) - r.searchsorted(split) for r in map(self._signals.holding, items[:, None])
        ]
        return later, holds(later, np.array(counts), len(self._orders) - split)

    def _revenue(self, items: Indices, rows: Indices) -> float | None:
        if self._orders.revenue is None:
            return None
        lines = self._orders.lines_of(rows)
        ours = (self._orders.baskets.indices[lines] == items[:, None]).any(axis=0)
        return round(float(np.nansum(self._orders.revenue[lines[ours]], dtype=float)), 2)

    def _by_month(self, rows: Indices) -> tuple[dict[str, int], tuple[str, ...]]:
        if self._orders.times is None or not len(self._orders):
            return {}, ()
        labels, of_year, starts = self._months
        sold = np.diff(rows.searchsorted(starts))
        ours, all_orders = (np.bincount(of_year, n, 12) for n in (sold, np.diff(starts)))
        selling = (ours > 0) & (ours * all_orders.sum() >= IN_SEASON * ours.sum() * all_orders)
        names = tuple(calendar.month_abbr[month + 1] for month in np.flatnonzero(selling).tolist())
        return dict(zip(labels, sold.tolist(), strict=True)), names

    @cached_property
    def _months(self) -> tuple[list[str], Indices, Indices]:
        """Each month's label and place in the year, and the order numbers at which months turn."""
        times = self._orders.times
        assert times is not None
        first, last = times[[0, -1]].astype("datetime64[M]")
        turns = np.arange(first, last + 2)
        starts = times.searchsorted(turns)
        # One mistyped year must not fill a chart with empty decades.
        shown = np.diff(starts) > 0 if len(turns) > MONTHS_CHARTED else slice(None)
        months = turns[:-1][shown]
        return (
            list(map(str, months)),
            months.astype(int) % 12,
            np.append(starts[:-1][shown], len(times)),
        )

    @cached_property
    def _has_customers(self) -> bool:
        return bool((self._orders.customers != GUEST).any())

    @cached_property
    def _luck(self) -> float:
        return luck_allowed(self._signals.counts)


def _evidence_for(sets: Sequence[Indices], ledger: Ledger) -> list[Evidence]:
    return [ledger.evidence(items) for items in sets]
