"""How many recent orders a bundle reaches beyond chance, and beyond those picked before it."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from goeswith.data import Indices, Slot, Sparse
from goeswith.signals.cooccurrence import Cooccurrence
from goeswith.signals.order_index import OrderIndex

MOST_ORDERS = 30_000
# A busy shop's orders are thinned out, so that they reach back to this weight.
OLDEST_WEIGHT = 1 / 8
REPAIRS = 8


class Coverage:
    """The latest orders of several products, beside a copy whose products are shuffled.

    Wide slots overlap by chance, in ways that no formula follows. So a bundle's gain is what it
    newly covers in the orders, less what it newly covers in the copy.
    """

    def __init__(self, counted: Cooccurrence) -> None:
        rows = np.flatnonzero(counted.sizes > 1)
        step = np.count_nonzero(counted.recency[rows] > OLDEST_WEIGHT) // MOST_ORDERS + 1
        self._thinned = step > 1
        rows = rows[::step][-MOST_ORDERS:]
        rows = rows[np.argsort(counted.strata[rows], kind="stable")]
        baskets = counted.baskets[rows]
        self.weights = counted.weights[rows].astype(float) * step
        self.baskets = baskets, _shuffled(baskets, counted.strata[rows])
        self._indexes = list(map(OrderIndex, self.baskets))
        self._uncovered = np.tile(self.weights, (2, 1))

    def orders(self, slots: Sequence[Slot[int]]) -> list[Indices]:
        """The real orders that fill the slots, and the shuffled ones."""
        return [each.holding(slots) for each in self._indexes]

    def gain(self, orders: Sequence[Indices], in_all: float | None = None) -> float:
        """`in_all` is its gain with nothing covered, if that was counted in all the orders.

        Thinned orders hold a rare set too seldom to measure it, so they only say what to take off.
        """
        real, by_chance = orders
        gain = self._uncovered[0, real].sum() - self._uncovered[1, by_chance].sum()
        if self._thinned and in_all is not None:
            gain += in_all - (self.weights[real].sum() - self.weights[by_chance].sum())
        return float(gain)

    def cover(self, orders: Sequence[Indices]) -> None:
        for uncovered, rows in zip(self._uncovered, orders, strict=True):
            uncovered[rows] = 0


def _shuffled(baskets: Sparse, strata: Indices) -> Sparse:
    """Products dealt out again within their stratum, which ascends. Sizes and sales stay."""
    rng, width, sizes = np.random.default_rng(0), baskets.shape[1], np.diff(baskets.indptr)
    starts, stratum = (np.arange(len(sizes)) * width).repeat(sizes), strata.repeat(sizes)
    items, moving = baskets.indices.astype(np.int64), np.arange(baskets.nnz)
    for _ in range(REPAIRS):
        items[moving] = items[moving[np.argsort(stratum[moving] + rng.random(len(moving)))]]
        keys = np.sort(starts + items)
        items = keys - starts
        # A product that an order now has twice is dealt again, along with some other lines.
        doubled = np.flatnonzero(keys[1:] == keys[:-1])
        moving = np.union1d(doubled, rng.integers(0, len(items) or 1, 2 * len(doubled)))
    dealt = sparse.csr_array((baskets.data, items, baskets.indptr), baskets.shape, copy=True)
    dealt.sum_duplicates()
    dealt.data[:] = 1
    return dealt
