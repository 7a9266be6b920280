"""What may fill a slot: the products of one type, less those that do not belong."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from goeswith.data import Floats, Indices, Slot, as_slots, options_in, shape_of, top_k
from goeswith.data.arrays import gathered
from goeswith.discovery.scope import Scope
from goeswith.signals import OrderSignals
from goeswith.signals.cooccurrence import Cooccurrence
from goeswith.signals.types import UNKNOWN, ProductTypes

MOST_TYPES, MOST_OPTIONS = 600, 200
# An option costs from this many times the usual one's price, to this many.
CHEAPEST, DEAREST = 0.3, 2.2
# An option belongs unless its orders clearly fill the deal at under this share of the usual rate.
BELONGING = 0.55
# A label would mislead if the options that belong had less than this share of its sales.
FULL_SLOT = 0.6
# Options are no real choice when the best-sellers that fill the slot have this share of its sales.
ONE_CHOICE = 0.95
# A pick is really a fixed set when over this share of its orders take the same larger set.
TAKING_ALL = 0.5
# A slot has as many units as this share of its orders take at least, for one of the other slots'.
TAKING_SEVERAL, MOST_UNITS, FEWEST_ORDERS = 0.7, 12, 10


def type_slots(scope: Scope, types: ProductTypes) -> list[Slot[int]]:
    """A slot for each best-selling type and group. One that has a single product is that alone."""
    sales = scope.orders.cooccurrence.recent_counts * scope.allowed
    slots = (slot_of(items, scope) for items in _members(types, scope, sales))
    return list(dict.fromkeys(slots))


def slot_of(items: Indices, scope: Scope) -> Slot[int]:
    """Those of some allowed products that are near the usual price, best-selling first."""
    sales = scope.orders.cooccurrence.recent_counts[items]
    prices = scope.catalogue.prices[items]
    usual = _weighted_median(prices, sales + 1e-6)
    near = ~((prices < CHEAPEST * usual) | (prices > DEAREST * usual))
    return Slot(tuple(items[top_k(np.where(near, sales, np.nan), MOST_OPTIONS)].tolist()))


def narrowed(slots: Sequence[Slot[int]], counted: Cooccurrence) -> tuple[Slot[int], ...] | None:
    """The slots without the options that do not belong; None if that leaves a slot misnamed."""
    if shape_of(slots) == "fixed":
        return tuple(slots)
    filled = counted.holding(slots)
    lines = np.sort(counted.baskets.indices.take(gathered(counted.baskets, filled)[0]))
    kept: list[Slot[int]] = []
    for slot in slots:
        options = np.array(slot.items, lines.dtype)
        seen = lines.searchsorted(options, "right") - lines.searchsorted(options)
        sales = counted.with_others[options]
        due = sales * seen.sum() / max(sales.sum(), 1)
        belongs = seen + np.sqrt(seen + 1) >= BELONGING * due
        items = tuple(options[belongs].tolist())
        usual = seen[belongs][: slot.pick].sum() >= ONE_CHOICE * seen[belongs].sum() > 0
        core = options[seen > TAKING_ALL * len(filled)]
        if 1 < slot.pick < len(core) and len(counted.holding(core)) > TAKING_ALL * len(filled):
            kept += as_slots(core)
        elif len(items) == slot.pick or (usual and len(items) > slot.pick):
            kept += as_slots(items[: slot.pick])
        elif len(items) > slot.pick and sales[belongs].sum() >= FULL_SLOT * sales.sum():
            kept.append(replace(slot, items=items))
        else:
            return None
    return tuple(kept)


def from_recipe(names: Sequence[str], scope: Scope, types: ProductTypes) -> tuple[Slot[int], ...]:
    """The owner's types as slots; none if one can't be filled. A name given twice is a pick."""
    picks = Counter(tuple(types.named(name).tolist()) for name in names)
    free, slots = scope.allowed.copy(), list[Slot[int]]()
    # Where one type lies within another, the narrower keeps its products.
    for named, pick in sorted(picks.items(), key=lambda each: len(each[0])):
        slot = slot_of(np.array([item for item in named if free[item]], int), scope)
        if len(slot.items) < pick:
            return ()
        free[list(slot.items)] = False
        slots += as_slots(slot.items) if len(slot.items) == pick else [replace(slot, pick=pick)]
    fewer = narrowed(slots, scope.orders.cooccurrence)
    # The owner asked for a choice, however few shoppers make one.
    return fewer if fewer and _choices_in(fewer) == _choices_in(slots) else tuple(slots)


def refreshed(
    slots: Sequence[Slot[int]], offered: Sequence[Slot[int]], scope: Scope
) -> tuple[Slot[int], ...]:
    """An earlier bundle with the options that its types have today; none if it has lost a slot."""
    today = []
    for slot in slots:
        items = tuple(item for item in slot.items if scope.allowed[item])
        if len(slot.items) > 1 and items:
            known = set(items)
            alike = (other.items for other in offered if not known.isdisjoint(other.items))
            items = max(
                alike, key=lambda its: len(known & {*its}) / len(known | {*its}), default=()
            )
        if len(items) < slot.pick:
            return ()
        today.append(Slot(items, pick=slot.pick))
    options = options_in(today)
    return tuple(today) if len(set(options)) == len(options) else ()


def with_quantities(slots: tuple[Slot[int], ...], signals: OrderSignals) -> tuple[Slot[int], ...]:
    """Several units in a slot where buyers take them so: four cups to a pot.

    It is a ratio between slots, as those who buy a dozen of everything buy a dozen sets.
    """
    if len(slots) < 2 or len(orders := signals.holding(slots)) < FEWEST_ORDERS:
        return slots
    units = np.array([signals.table(signals.units, s.items, orders).max(axis=0) for s in slots])
    usual = np.quantile(units // units.min(axis=0), 1 - TAKING_SEVERAL, axis=1, method="lower")
    quantities = np.minimum(usual, MOST_UNITS).astype(int).tolist()
    return tuple(replace(s, quantity=n) for s, n in zip(slots, quantities, strict=True))


def _choices_in(slots: Sequence[Slot[int]]) -> int:
    return sum(len(slot.items) > 1 for slot in slots)


def _members(types: ProductTypes, scope: Scope, sales: Floats) -> Iterator[Indices]:
    known = np.flatnonzero(scope.allowed & (types.numbers != UNKNOWN))
    groups = types.groups[known]
    for numbers in (types.numbers, types.groups):
        ordered = known[np.argsort(numbers[known], kind="stable")]
        totals = np.bincount(numbers[known], sales[known])
        starts = numbers[ordered].searchsorted(np.arange(len(totals) + 1))
        for number in top_k(np.where(totals > 0, totals, np.nan), MOST_TYPES).tolist():
            items: Indices = ordered[starts[number] : starts[number + 1]]
            label, group = types.label(items[0]), types.groups[items[0]]
            if numbers is types.numbers and label == types.group_labels[group]:
                items = _with_kinds_of(label, known[groups == group], types)
            yield items


def _with_kinds_of(label: str, group: Indices, types: ProductTypes) -> Indices:
    """To a shopper, "any bag" takes in the jumbo bags, though they are a type of their own."""
    numbers = np.unique(types.numbers[group]).tolist()
    kinds = [n for n in numbers if f" {types.labels[n]}".endswith(f" {label}")]
    return group[np.isin(types.numbers[group], kinds)]


def _weighted_median(values: Floats, weights: Floats) -> float:
    known = np.flatnonzero(np.isfinite(values))
    if not len(known):
        return np.nan
    order = known[np.argsort(values[known], kind="stable")]
    running = weights[order].cumsum()
    return float(values[order[running.searchsorted(running[-1] / 2)]])
