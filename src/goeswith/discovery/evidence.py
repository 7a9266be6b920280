"""What the orders say about one set of products."""

import calendar
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from goeswith.data import GUEST, Evidence, Floats, Indices, row_of
from goeswith.discovery.significance import MIN_VOICES, beyond_chance, luck_allowed
from goeswith.signals import OrderSignals
from goeswith.signals.chance import chance_of_joining, holds
from goeswith.workers import in_runs, map_parts

EARLIER_SHARE = 0.8
# A bundle sells in a month when it has this much of its usual share of orders then.
IN_SEASON = 0.5
MONTHS_CHARTED = 120
SETS_PER_PART = 64
_MONTHS = calendar.month_abbr[1:]


class _Lookup(NamedTuple):
    """Order numbers, ascending."""

    each: list[Indices]  # for each product, those that hold it
    rests: list[Indices]  # for each product, those that hold all the others
    whole: Indices


class Ledger:
    """Looks sets of products up in all of a shop's orders, big and repeated ones too."""

    def __init__(self, signals: OrderSignals) -> None:
        self._signals = signals
        self._orders = signals.orders
        self._sizes = signals.orders.sizes

    def evidence_for_all(self, sets: Sequence[Indices]) -> list[Evidence]:
        parts = in_runs(sets, SETS_PER_PART)
        return [evidence for part in map_parts(_evidence_for, parts, self) for evidence in part]

    def evidence(self, items: Indices) -> Evidence:
        found = self._look_up(items)
        orders = len(found.whole)
        customers, guest_orders = self._buyers(found.whole)
        chance = self._chance(found, len(self._orders)).max() if orders else 0
        by_month, months = self._by_month(found.whole)
        later_orders, held = self._held(found)
        return Evidence(
            orders=orders,
            customers=customers if self._has_customers else None,
            guest_orders=guest_orders,
            lift=round(float(orders / chance), 2) if chance else None,
            revenue=self._revenue(items, found),
            by_month=by_month,
            months=months,
            later_orders=later_orders,
            held=held,
        )

    def backs(self, items: Indices) -> bool:
        """Whether the orders are enough to call the set a bundle."""
        return self._backed(self._look_up(items), len(self._orders))

    def _look_up(self, items: Indices) -> _Lookup:
        members, holding = items.tolist(), self._signals.holding
        each, whole = [row_of(self._signals.by_item, item) for item in members], holding(members)
        if len(members) < 2 or not len(whole):
            return _Lookup(each, [whole[:0]] * len(members), whole)
        rests = [holding(other for other in members if other != item) for item in members]
        return _Lookup(each, rests, whole)

    def _buyers(self, rows: Indices) -> tuple[int, int]:
        """Distinct customers, and guest orders."""
        customers = self._orders.customers[rows].tolist()
        return len(set(customers) - {GUEST}), customers.count(GUEST)

    def _chance(self, found: _Lookup, end: int) -> Floats:
        """How often each product would join the others by chance, in the orders before `end`."""
        shares = _before(found.each, end) / max(self._orders.baskets.indptr[end], 1)
        rests = [rest[: rest.searchsorted(end)] for rest in found.rests]
        joiner = np.arange(len(rests)).repeat([len(rest) for rest in rests])
        other_lines = self._sizes.take(np.concatenate(rests)) + (1.0 - len(rests))
        chances = chance_of_joining(other_lines, shares[joiner], (shares.sum() - shares)[joiner])
        # However large an order is, it can hold the product only once.
        return np.bincount(joiner, np.minimum(chances, 1), len(rests)).astype(float)

    def _backed(self, found: _Lookup, end: int) -> bool:
        """Whether, in the orders before `end`, the best-attached product joins beyond chance."""
        voices = sum(self._buyers(found.whole[: found.whole.searchsorted(end)]))
        if voices < MIN_VOICES or len(found.each) < 2:
            return False
        chance, possible = self._chance(found, end), _before(found.rests, end)
        seen = np.full(len(chance), voices)
        return bool(beyond_chance(seen, 1, chance, possible, self._luck).any())

    def _held(self, found: _Lookup) -> tuple[int | None, bool | None]:
        """Test the set on the earlier orders alone; if it passes, see how the later ones went."""
        if self._orders.times is None:
            return None, None
        split = int(len(self._orders) * EARLIER_SHARE)
        later = len(found.whole) - int(found.whole.searchsorted(split))
        if not self._backed(found, split):
            return later, None
        counts = np.array([len(rows) for rows in found.each]) - _before(found.each, split)
        return later, holds(later, counts, len(self._orders) - split)

    def _revenue(self, items: Indices, found: _Lookup) -> float | None:
        if self._orders.revenue is None:
            return None
        starts = self._signals.by_item.indptr[items]
        lines = starts[:, None] + [rows.searchsorted(found.whole) for rows in found.each]
        return round(float(self._revenue_by_item[lines].sum(dtype=float)), 2)

    def _by_month(self, rows: Indices) -> tuple[dict[str, int], tuple[str, ...]]:
        if self._orders.times is None or not len(self._orders):
            return {}, ()
        labels, of_year, starts, shares = self._months
        turns = rows.searchsorted(starts)
        sold = turns[1:] - turns[:-1]
        ours = np.bincount(of_year, sold, 12)
        selling = ((ours > 0) & (ours >= IN_SEASON * len(rows) * shares)).tolist()
        names = tuple(name for name, sells in zip(_MONTHS, selling, strict=True) if sells)
        return dict(zip(labels, sold.tolist(), strict=True)), names

    @cached_property
    def _months(self) -> tuple[list[str], Indices, Indices, Floats]:
        """Each month's label, place in the year and first order; and the twelve months' shares."""
        times = self._orders.times
        assert times is not None
        first, last = times[[0, -1]].astype("datetime64[M]")
        turns = np.arange(first, last + 2)
        starts = times.searchsorted(turns)
        # One mistyped year must not fill a chart with empty decades.
        shown = np.diff(starts) > 0 if len(turns) > MONTHS_CHARTED else slice(None)
        months, starts = turns[:-1][shown], np.append(starts[:-1][shown], len(times))
        of_year = months.astype(int) % 12
        shares = np.bincount(of_year, np.diff(starts), 12) / len(times)
        return list(map(str, months)), of_year, starts, shares

    @cached_property
    def _revenue_by_item(self) -> Floats:
        """Each line's revenue, in step with `OrderSignals.by_item`."""
        baskets = self._orders.baskets
        lines = (self._orders.revenue, baskets.indices, baskets.indptr)
        return np.nan_to_num(sparse.csr_array(lines, baskets.shape).tocsc().data)

    @cached_property
    def _has_customers(self) -> bool:
        return bool((self._orders.customers != GUEST).any())

    @cached_property
    def _luck(self) -> float:
        return luck_allowed(self._signals.counts)


def _before(lists: list[Indices], end: int) -> Floats:
    return np.array([rows.searchsorted(end) for rows in lists], float)


def _evidence_for(sets: Sequence[Indices], ledger: Ledger) -> list[Evidence]:
    return [ledger.evidence(items) for items in sets]
