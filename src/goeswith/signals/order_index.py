"""Which orders hold a product, or fill a slot."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

from goeswith.data import Indices, Slot, Slots, Sparse, as_slots, row_of
from goeswith.data.arrays import gathered

T = TypeVar("T")

SLOTS_KEPT = 4096


def remembered(method: Callable[[Any, tuple[int, ...]], T]) -> Callable[[Any, tuple[int, ...]], T]:
    """Keep an `OrderIndex`'s answers about a slot's products, which a search asks for often."""

    def answer(self: "OrderIndex", items: tuple[int, ...]) -> T:
        if (found := self._answers.get(key := (method.__name__, items))) is None:
            if len(self._answers) >= SLOTS_KEPT:
                self._answers.clear()
            found = self._answers[key] = method(self, items)
        return found

    return answer


class OrderIndex:
    """Over a matrix of orders by products. Orders come in ascending order."""

    def __init__(self, baskets: Sparse) -> None:
        self.baskets = baskets
        self._answers: dict[tuple[str, tuple[int, ...]], Any] = {}

    @cached_property
    def by_item(self) -> Sparse:
        """Products by orders: each row lists the orders that hold the product."""
        return sparse.csr_array(self.baskets.T)

    @cached_property
    def counts(self) -> Indices:
        """The number of orders that hold each product."""
        return np.diff(self.by_item.indptr)

    def holding(self, slots: Slots) -> Indices:
        """The orders that fill every slot, or hold every product of a plain set."""
        return intersection(self._with(slot, slot.pick) for slot in as_slots(slots))

    def all_but_one(self, slots: Sequence[Slot[int]]) -> list[Indices]:
        """For each slot, the orders that fill the others and lack at most one product of it."""
        each = [self._with(slot, slot.pick) for slot in slots]
        near = ([self._with(slot, slot.pick - 1)] if slot.pick > 1 else [] for slot in slots)
        return [intersection([*each[:at], *own, *each[at + 1 :]]) for at, own in enumerate(near)]

    def lines_in(self, slot: Slot[int], orders: Indices) -> Indices | int:
        """How many of its options each of these orders has. They must all have one."""
        if len(slot.items) == 1:
            return 1
        having, lines = self._count(slot.items)
        return lines[having.searchsorted(orders)]

    def _with(self, slot: Slot[int], fewest: int) -> Indices:
        if len(slot.items) == fewest == 1:
            return row_of(self.by_item, slot.items[0])
        having, lines = self._count(slot.items)
        return having if fewest == 1 else having[lines >= fewest]

    @remembered
    def _count(self, items: tuple[int, ...]) -> tuple[Indices, Indices]:
        """The orders that hold any of these products, and how many each does."""
        orders = np.sort(self.by_item.indices.take(gathered(self.by_item, np.array(items, int))[0]))
        (starts,) = np.concatenate([[len(orders) > 0], orders[1:] != orders[:-1]]).nonzero()
        return orders[starts], np.diff(starts, append=len(orders)).astype(np.int32)


def intersection(lists: Iterable[Indices]) -> Indices:
    """What these ascending arrays have in common."""
    common, *others = sorted(lists, key=len)
    for other in others:
        common = common[other.take(other.searchsorted(common), mode="clip") == common]
    return common
