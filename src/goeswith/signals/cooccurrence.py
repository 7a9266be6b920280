"""How often products share an order, and how often they would by chance.

The null model: an order's other lines are draws from the sales of its own stratum, that is, of its
period and place. So large orders, best-sellers and a shared season all raise the bar.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from goeswith.data import GUEST, Floats, Indices, Orders, Slot, Slots, Sparse, as_slots, size_of
from goeswith.data.arrays import gathered
from goeswith.signals.order_index import OrderIndex, remembered
from goeswith.signals.repeats import repeated_later
from goeswith.signals.strata import stratify

# Larger orders are stock-taking, unless a tenth of the shop's are; none above the second counts.
LARGE_ORDER, LARGEST_ORDER = 50, 400
# In a quiet shop, the half-life stretches to cover this many orders.
HALF_LIFE_DAYS, HALF_LIFE_ORDERS = 20, 1000
OLD_ORDER_WEIGHT = 0.02
# With fewer customers or less lift, nothing is said to be bought together beyond chance.
MIN_CUSTOMERS, MIN_LIFT = 3, 1.5
_CELLS_AT_ONCE = 2**20
_COUNT_SHIFT, _WEIGHT_STEPS = 38, 2**12


class PairCounts(NamedTuple):
    """Square tables over some products. The diagonals have each product's own sales."""

    orders: Floats
    recent: Floats  # the same orders, weighted by recency
    expected: Floats  # the orders that chance gives


class Pairs(NamedTuple):
    """The stored cells of a table of products by products."""

    row: Indices
    column: Indices
    orders: Floats
    recent: Floats


class Cooccurrence(OrderIndex):
    """Counts over the orders that show a choice: not the large ones, and repeated ones once.

    Here an order's number is its place in `rows`, which has its number among all orders.
    """

    def __init__(self, orders: Orders, ages: Floats) -> None:
        usual = np.percentile(orders.sizes, 90) if len(orders) else 0
        self.large_order = int(np.clip(usual, LARGE_ORDER, LARGEST_ORDER))
        self.rows = np.flatnonzero((orders.sizes <= self.large_order) & ~repeated_later(orders))
        super().__init__(orders.baskets[self.rows])
        self.sizes = np.diff(self.baskets.indptr)
        self.half_life = max(HALF_LIFE_DAYS, ages[self.rows[-HALF_LIFE_ORDERS:]].max(initial=0))
        self.recency = 0.5 ** (ages[self.rows] / self.half_life)
        self.weights = (self.recency + OLD_ORDER_WEIGHT).astype(np.float32)
        known = orders.customers[self.rows]
        guests = known.max(initial=0) + 1 + np.arange(len(known))
        # Each guest order is a customer of its own.
        self.guests = known == GUEST
        self.customers: Indices = np.where(self.guests, guests, known)
        times, places = orders.times, orders.places
        self._times = None if times is None else times[self.rows]
        self._places = None if places is None else places[self.rows]

    @cached_property
    def recent_counts(self) -> Floats:
        """`counts`, weighted by recency."""
        return self.by_item @ self.weights

    @cached_property
    def with_others(self) -> Floats:
        """`counts`, less the orders of that product alone."""
        return self.by_item @ (self.sizes > 1).astype(np.float32)

    @cached_property
    def strata(self) -> Indices:
        return stratify(self.baskets, self._times, self._places)

    def fitted(self) -> Self:
        """Itself, with the null model fitted now, and not by each worker that is sent a copy."""
        _ = self._draws
        return self

    def among(self, items: Indices) -> PairCounts:
        """Every pair of a cart."""
        cells, sizes = gathered(self.by_item, items)
        holders, orders = np.arange(len(items)).repeat(sizes), self.by_item.indices[cells]
        counts, recent = _gram(holders, orders, len(items), self.weights)
        return PairCounts(counts, recent, self.expected_table(items, items))

    def shared(self, items: Indices, others: Indices | None = None, fewest: int = 1) -> Pairs:
        """The pairs of these products with `others`, or with any, that share `fewest` orders.

        They come product by product. Time and memory follow `pair_work`, so ask in parts.
        """
        held = self.by_item[items]
        orders, places = np.unique(held.indices, return_inverse=True)
        cells = held.data, places.astype(held.indices.dtype), held.indptr
        held, baskets = sparse.csr_array(cells, (len(items), len(orders))), self.baskets[orders]
        baskets = baskets if others is None else baskets[:, others]
        return shared_orders(held, baskets, self.weights[orders], fewest)

    @cached_property
    def pair_work(self) -> Floats:
        """For each product, the lines of all the orders that hold it."""
        return self.by_item @ self.sizes.astype(float)

    def expected(self, first: Indices, second: Indices) -> Floats:
        """The orders that pairs would share by chance. The two arrays are broadcast."""
        first, second = np.broadcast_arrays(first, second)
        ones, others = self._table_rows[first.ravel()], self._table_rows[second.ravel()]
        chance = np.empty(len(ones), np.float32)
        step = _CELLS_AT_ONCE // 8 // self._shares.shape[1]
        for start in range(0, len(ones), step):
            a, b = ones[start : start + step], others[start : start + step]
            chance[start : start + step] = np.maximum(
                np.einsum("ps,ps->p", self._draws.take(a, 0), self._shares.take(b, 0)),
                np.einsum("ps,ps->p", self._draws.take(b, 0), self._shares.take(a, 0)),
            )
        most = np.minimum(self.counts[first], self.counts[second])
        return np.minimum(chance.reshape(first.shape), most, dtype=np.float32)

    def expected_table(self, rows: Indices, columns: Indices) -> Floats:
        """`expected` for each of some products with each of some others, but quicker."""
        a, b = self._table_rows[rows], self._table_rows[columns]
        chance = np.maximum(
            np.einsum("as,bs->ab", self._draws.take(a, 0), self._shares.take(b, 0)),
            np.einsum("as,bs->ab", self._shares.take(a, 0), self._draws.take(b, 0)),
        )
        most = np.minimum.outer(self.counts[rows], self.counts[columns])
        return np.minimum(chance, most, dtype=np.float32)

    def shares(self, items: Indices, orders: Indices) -> Floats:
        """Products' shares of the lines in these orders' strata. The two arrays are broadcast."""
        return self._shares[self._table_rows[items], self.strata[orders]]

    def chance_of_joining(
        self, slot: Slot[int], given: Sequence[Slot[int]], orders: Indices
    ) -> Floats:
        """For each of these orders, its chance of filling one more slot.

        They fill the `given` slots, and all of this one but its last pick.
        """
        draws, taken = self.sizes[orders], np.zeros(self._shares.shape[1], np.float32)
        for other in given:
            taken += self._share_and_width(other.items)[0]
            draws -= self.lines_in(other, orders)
        share, width = self._share_and_width(slot.items)
        share, strata = share / np.maximum(1 - taken, 1e-9), self.strata[orders]
        if slot.pick == 1:
            return chance_of_drawing(draws, share[strata], width[strata])
        return _chance_of_one_more(draws, share[strata], len(slot.items), slot.pick)

    def joining(self, slots: Slots, start: int = 0) -> tuple[Floats, Floats]:
        """For each slot, the orders that would add its last product by chance, and that could.

        Only the orders from `start` on are looked at.
        """
        each = as_slots(slots)
        chance, possible = np.zeros((2, len(each)))
        for at, rest in enumerate(self.all_but_one(each)):
            later, others = rest[rest.searchsorted(start) :], [*each[:at], *each[at + 1 :]]
            chance[at] = self.chance_of_joining(each[at], others, later).sum()
            possible[at] = len(later)
        return chance, possible

    def lift(self, slots: Slots) -> float | None:
        """How many times more often than by chance the least attached slot joins the others."""
        each = as_slots(slots)
        if size_of(each) < 2 or not (orders := len(self.holding(each))):
            return None
        return orders / float(self.joining(each)[0].max())

    @remembered
    def _share_and_width(self, items: tuple[int, ...]) -> tuple[Floats, Floats]:
        """In each stratum, these products' share of the lines, and their effective number."""
        shares = self._shares[self._table_rows[list(items)]]
        share = shares.sum(axis=0)
        return share, share**2 / np.maximum(np.square(shares).sum(axis=0), 1e-18)

    @cached_property
    def _table_rows(self) -> Indices:
        """Each product's row in the tables by stratum. All that never sold share row 0."""
        sold = self.counts > 0
        return sold.cumsum() * sold

    @cached_property
    def _shares(self) -> Floats:
        lines = self._by_stratum(np.ones(len(self.rows)))
        return lines / np.maximum(lines.sum(axis=0), 1)

    @cached_property
    def _draws(self) -> Floats:
        """The other lines of a product's orders, scaled up because none can be itself again."""
        return self._by_stratum(self.sizes - 1.0) / np.maximum(1 - self._shares, 1e-9)

    def _by_stratum(self, values: Floats) -> Floats:
        """Sold products by strata: the sum of their orders' values."""
        shape = self._table_rows.max(initial=0) + 1, self.strata.max(initial=0) + 1
        cells = self._table_rows[self.baskets.indices] * shape[1] + self.strata.repeat(self.sizes)
        sums = np.bincount(cells, values.repeat(self.sizes), shape[0] * shape[1])
        return sums.reshape(shape).astype(np.float32)


def shared_orders(rows: Sparse, columns: Sparse, weights: Floats, fewest: int = 1) -> Pairs:
    """From 0/1 tables of things by orders and of orders by other things: the orders in common."""
    # One integer sum has the count in its high bits and the weight in its low ones.
    marks = (1 << _COUNT_SHIFT) + np.rint(weights * _WEIGHT_STEPS).astype(np.int64)
    marked = sparse.csr_array((marks[rows.indices], rows.indices, rows.indptr), rows.shape)
    ones = np.ones(columns.nnz, np.int64), columns.indices, columns.indptr
    sums = marked @ sparse.csr_array(ones, columns.shape)
    cells = np.flatnonzero(sums.data >= fewest << _COUNT_SHIFT)
    both = sums.data[cells]
    return Pairs(
        np.arange(rows.shape[0]).repeat(np.diff(cells.searchsorted(sums.indptr))),
        sums.indices[cells],
        (both >> _COUNT_SHIFT).astype(np.float32),
        (both & (1 << _COUNT_SHIFT) - 1).astype(np.float32) / _WEIGHT_STEPS,
    )


def chance_of_drawing(draws: Indices, share: Floats, width: Floats | float = 1) -> Floats:
    """The chance that so many distinct lines hold one of `width` products, with this joint share.

    It is exact for one product or one draw, and near the hypergeometric law in between.
    """
    tries = np.maximum(np.minimum(draws, width), 1)
    return 1 - np.maximum(1 - draws * share / tries, 0) ** tries


def _chance_of_one_more(draws: Indices, share: Floats, options: int, pick: int) -> Floats:
    """The chance that so many lines hold `pick` of the options, given that they hold one fewer."""
    from scipy.special import betainc  # a quarter of a second that most questions don't need

    tries = np.maximum(np.minimum(draws, options), 1)
    rate = np.clip(draws * share / tries, 1e-9, 1)
    fewer, enough = (betainc(k, np.maximum(tries - k, 0) + 1, rate) for k in (pick - 1, pick))
    return np.where(tries >= pick, enough / fewer, 0)


def in_parts(things: Indices, work: Floats, limit: float = _CELLS_AT_ONCE) -> list[Indices]:
    """Consecutive runs of things, with about `limit` of work each."""
    return np.split(things, np.flatnonzero(np.diff(np.cumsum(work) // limit)) + 1)


def _gram(holders: Indices, orders: Indices, size: int, weights: Floats) -> tuple[Floats, Floats]:
    """From (product, order) lines: the orders that each two products share, and their weight."""
    by_order = np.argsort(orders, kind="stable")
    ordered, holding = orders[by_order], holders[by_order]
    counts, recent = np.zeros((2, size * size))
    # Lines of one order are now adjacent, so pair each with the next, the one after, and so on.
    lines, gap = np.flatnonzero(ordered[1:] == ordered[:-1]), 1
    while len(lines):
        cells = holding[lines] * size + holding[lines + gap]
        counts += np.bincount(cells, minlength=size * size)
        recent += np.bincount(cells, weights[ordered[lines]], size * size)
        lines = lines[:-1][lines[1:] == lines[:-1] + 1]
        gap += 1
    counts, recent = counts.reshape(size, size), recent.reshape(size, size)
    return (
        counts + counts.T + np.diag(np.bincount(holders, minlength=size)),
        recent + recent.T + np.diag(np.bincount(holders, weights[orders], size)),
    )
