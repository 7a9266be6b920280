"""Bundles that a shop may have on sale, as its orders would show them, and their sales."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from math import isfinite, nan
from typing import NamedTuple, Self

import numpy as np

from goeswith.data.arrays import Floats, Indices
from goeswith.data.slots import Slot, options_in

# What follows a bundle's SKU names one of its variants.
BUNDLE_SKU = re.compile(r"(?i)^(BUNDLE-B[0-9A-F]{10})(?:-|$)")
_ROUNDING = 0.005  # of each unit's share of a bundle's price


class Sale(NamedTuple):
    """One bundle in one order."""

    order: int
    bundle: str
    sets: float
    revenue: float  # NaN where it is not known, as is the next
    regular: float  # what its parts would have cost loose


@dataclass(frozen=True, eq=False, kw_only=True)
class Offer:
    """One version of a bundle. An edited bundle has several, the likeliest first."""

    bundle: str
    sku: str
    name: str = ""  # if lines may go by it
    slots: Sequence[Slot[str]]
    titles: Mapping[str, str]  # of its options, by id
    prices: Mapping[str, float] = field(default_factory=dict)  # their regular ones, where known
    since: date | None = None  # its launch
    charge: Callable[[Mapping[str, float]], float] | None = None  # for the units of one set

    @cached_property
    def options(self) -> tuple[str, ...]:
        return options_in(self.slots)

    def worth(self, units: Mapping[str, float]) -> float:
        return sum(count * self.prices.get(item, nan) for item, count in units.items())

    def sold_as_parts(
        self, order: Indices, option: Indices, units: Floats, revenue: Floats
    ) -> Iterator[Sale]:
        """The sales that have no line of their own, but parts that come to the bundle's price.

        The arrays are lines. `option` is a place in `options`, or -1 for any other product.
        """
        regular = np.array([*(self.prices.get(item, nan) for item in self.options), nan])
        reduced = revenue < (regular[option] - _ROUNDING) * units
        lines = np.flatnonzero((option >= 0) & np.isin(order, order[reduced]))
        lines = lines[order[lines].argsort(kind="stable")]
        for rows in np.split(lines, np.flatnonzero(np.diff(order[lines])) + 1):
            held, paid = np.zeros((2, len(self.options)))
            np.add.at(held, option[rows], units[rows])
            np.add.at(paid, option[rows], revenue[rows])
            if found := self._sets_paid_for(held, paid):
                yield Sale(int(order[rows[0]]), self.bundle, *found)

    def _sets_paid_for(self, held: Floats, paid: Floats) -> tuple[int, float, float] | None:
        """Sets are taken out, the most reduced options first, until the rest is at full price."""
        left = Counter({self.options[at]: held[at] for at in np.flatnonzero(held)})
        cut = {
            item: paid[self.options.index(item)] / max(self.worth({item: units}), _ROUNDING)
            for item, units in left.items()
        }
        sets, charged, regular, slack = 0, 0.0, 0.0, _ROUNDING * (held.sum() + 1)
        while self.charge:
            chosen: dict[str, int] = {}
            for slot in self.slots:
                enough = (item for item in slot.items if left[item] >= slot.quantity)
                picked = sorted(enough, key=cut.__getitem__)[: slot.pick]
                if len(picked) < slot.pick:
                    return None
                chosen |= dict.fromkeys(picked, slot.quantity)
            left.subtract(chosen)
            charge, worth = self.charge(chosen), self.worth(chosen)
            sets, charged, regular = sets + 1, charged + charge, regular + worth
            # A saving within the rounding would match by accident.
            if not isfinite(worth) or worth - charge < 4 * slack:
                break
            if abs(charged + self.worth(+left) - paid.sum()) <= slack:
                return sets, charged, regular
        return None


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class BundleSales:
    """The order lines that were bundles. `Shop.orders` has their parts in their place."""

    ids: Sequence[str] = ()  # of the bundles that have sold
    # For each sale:
    orders: Indices = field(default_factory=lambda: np.empty(0, np.int32))
    bundles: Indices = field(default_factory=lambda: np.empty(0, np.int32))  # a place in `ids`
    amounts: Floats = field(default_factory=lambda: np.empty((0, 3)))  # sets, revenue, regular

    @classmethod
    def of(cls, sales: Sequence[Sale]) -> Self:
        ids, bundles = np.unique([sale.bundle for sale in sales], return_inverse=True)
        return cls(
            ids=ids.tolist(),
            orders=np.array([sale.order for sale in sales], np.int32),
            bundles=bundles.astype(np.int32),
            amounts=np.array([sale[2:] for sale in sales], float).reshape(-1, 3),
        )

    def __iter__(self) -> Iterator[Sale]:
        columns = self.orders.tolist(), self.bundles.tolist(), self.amounts.tolist()
        for order, bundle, amounts in zip(*columns, strict=True):
            yield Sale(order, self.ids[bundle], *amounts)
