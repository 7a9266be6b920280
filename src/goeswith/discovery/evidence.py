"""What the orders say about one bundle."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from goeswith.data import (
    GUEST,
    Catalogue,
    Evidence,
    Floats,
    Indices,
    Slot,
    Slots,
    as_slots,
    filling,
    options_in,
    shape_of,
    size_of,
)
from goeswith.discovery.seasons import Calendar, Season
from goeswith.discovery.significance import Support, least_orders, significance_level
from goeswith.discovery.stakes import Stakes
from goeswith.signals import OrderSignals
from goeswith.signals.cooccurrence import MIN_CUSTOMERS
from goeswith.workers import in_runs, map_parts

# A set has failed only if its earlier pace would have put it in this many of the later orders.
FAIR_TRIAL = 6
SETS_PER_PART = 64


class Sales(NamedTuple):
    """The orders that fill a bundle, oldest first."""

    orders: Indices
    sets: Indices  # the whole sets in each, counting units
    revenue: Floats | None  # what each paid for the bundle's options


class Ledger:
    """Looks bundles up in a shop's orders. Counts include large and repeated orders.

    A bundle is slots of product numbers, or a plain set of them.
    """

    def __init__(self, signals: OrderSignals, catalogue: Catalogue) -> None:
        self._signals, self._catalogue = signals, catalogue
        self._orders, self._stakes = signals.orders, Stakes(signals, catalogue)

    def evidence_for_all(self, bundles: Sequence[Slots]) -> list[Evidence]:
        parts = in_runs(bundles, SETS_PER_PART)
        return [evidence for part in map_parts(_evidence_for, parts, self) for evidence in part]

    def evidence(self, bundle: Slots, chosen_at: str | None = None) -> Evidence:
        """For a bundle chosen in an earlier run, give that run's `chosen_at` to have it tested."""
        slots = as_slots(bundle)
        whole, sets, revenue = self.sales(slots)
        customers = self._orders.customers[whole]
        guest_orders = int(np.count_nonzero(customers == GUEST))
        lift = self._signals.cooccurrence.lift(slots) if len(whole) else None
        season = self._season(slots, whole)
        later_orders, held = self._held(slots, whole, chosen_at)
        stake = self._stakes.of(slots)
        return Evidence(
            orders=len(whole),
            sets=int(sets.sum()),
            customers=len(np.unique(customers)) - bool(guest_orders) if self._known else None,
            guest_orders=guest_orders,
            lift=lift and round(lift, 2),
            revenue=None if revenue is None else round(float(revenue.sum()), 2),
            shares=self._shares(slots, whole),
            one_short=stake.one_short,
            at_stake=round(stake.worth, 2) if stake.priced else None,
            by_month=season.by_month,
            months=season.months,
            seasonal=season.seasonal,
            chosen_at=chosen_at or self._latest,
            later_orders=later_orders,
            held=held,
        )

    def sales(self, bundle: Slots) -> Sales:
        slots = as_slots(bundle)
        whole = self._signals.holding(slots)
        units = (self._signals.table(self._signals.units, slot.items, whole) for slot in slots)
        sets = np.min([_sets_in(*each) for each in zip(units, slots, strict=True)], axis=0)
        if self._revenue is None:
            return Sales(whole, sets, None)
        paid = self._signals.table(self._revenue, options_in(slots), whole)
        return Sales(whole, sets, paid.sum(axis=0))

    def best_filling(self, bundle: Slots) -> Indices:
        """The best-selling way to fill the slots, taking the commonest product each time."""
        slots = as_slots(bundle)
        if shape_of(slots) == "fixed" or not len(whole := self._signals.holding(slots)):
            return np.array(filling(slots))
        options = np.array(options_in(slots))
        slot_of = np.arange(len(slots)).repeat([len(slot.items) for slot in slots])
        held = self._signals.table(self._orders.baskets.data, options.tolist(), whole) > 0
        wanted, taken = np.array([slot.pick for slot in slots]), np.zeros(len(options), bool)
        while (free := ~taken & (wanted[slot_of] > 0)).any():
            best = np.where(free, held.sum(axis=1), -1).argmax()
            taken[best], held = True, held[:, held[best]]
            wanted[slot_of[best]] -= 1
        return options[taken]

    def backs(self, bundle: Slots) -> bool:
        """Whether the best-attached slot joins the others beyond chance."""
        slots, counted = as_slots(bundle), self._signals.cooccurrence
        if size_of(slots) < 2 or len(counted.holding(slots)) < MIN_CUSTOMERS:
            return False
        return bool(Support(slots, counted).attached(self._level).any())

    def _shares(self, slots: Sequence[Slot[int]], whole: Indices) -> dict[str, float]:
        if shape_of(slots) == "fixed" or not len(whole):
            return {}
        options = options_in(slots)
        shares = self._signals.table(self._orders.baskets.data, options, whole).mean(axis=1)
        ids = self._catalogue.ids.texts(np.array(options))
        return dict(zip(ids, shares.round(3).tolist(), strict=True))

    def _held(
        self, slots: Sequence[Slot[int]], whole: Indices, chosen_at: str | None
    ) -> tuple[int | None, bool | None]:
        """Its orders since it was chosen, and whether they are still beyond chance."""
        times = self._orders.times
        if chosen_at is None or times is None or size_of(slots) < 2:
            return None, None
        seen = int(times.searchsorted(np.datetime64(chosen_at), side="right"))
        if seen == len(times):
            return None, None
        counted = self._signals.cooccurrence
        start, holding = int(counted.rows.searchsorted(seen)), counted.holding(slots)
        earlier = int(holding.searchsorted(start))
        later, later_orders = len(holding) - earlier, len(whole) - int(whole.searchsorted(seen))
        chance = counted.joining(slots, start)[0].max()
        if later >= np.maximum(MIN_CUSTOMERS, least_orders(chance, counted.sizes[start:])):
            return later_orders, True
        due = earlier * (len(counted.rows) - start) / max(start, 1)
        return later_orders, False if max(due, later) >= FAIR_TRIAL else None

    def _season(self, slots: Sequence[Slot[int]], whole: Indices) -> Season:
        if self._calendar is None:
            return Season({}, (), False)
        firsts = (self._signals.holding([slot])[0] for slot in slots)
        return self._calendar.season(whole, max(firsts) if len(whole) else 0)

    @cached_property
    def _calendar(self) -> Calendar | None:
        times = self._orders.times
        return None if times is None or not len(times) else Calendar(times)

    @cached_property
    def _latest(self) -> str | None:
        times = self._orders.times
        return None if times is None or not len(times) else str(times[-1])

    @cached_property
    def _revenue(self) -> Floats | None:
        revenue = self._orders.revenue
        return None if revenue is None else np.nan_to_num(revenue)

    @cached_property
    def _known(self) -> bool:
        """Whether any order names its customer."""
        return bool((self._orders.customers != GUEST).any())

    @cached_property
    def _level(self) -> float:
        return significance_level(self._signals.cooccurrence.counts)


def _sets_in(units: Floats, slot: Slot[int]) -> Indices:
    """How often each order fills a slot, from options by orders. No set has one option twice."""
    portions = np.sort(np.floor(units / slot.quantity), axis=0)[::-1]
    # With its best few options in every set, the rest must fill the other places.
    bounds = [portions[best:].sum(axis=0) // (slot.pick - best) for best in range(slot.pick)]
    return np.min(bounds, axis=0).astype(int)


def _evidence_for(bundles: Sequence[Slots], ledger: Ledger) -> list[Evidence]:
    return [ledger.evidence(bundle) for bundle in bundles]
