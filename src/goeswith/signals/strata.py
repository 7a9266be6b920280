"""Dividing orders into periods and places within which the shop sold one steady mix of products.

The division is a tree, cut only where the mix changes beyond doubt. So a steady shop stays whole,
a chain's like stores stay together, and a cut falls on the day of a launch.
"""

from dataclasses import dataclass

import numpy as np

from goeswith.data import Floats, Indices, Mask, Sparse, Times, top_k
from goeswith.signals.channels import hidden_channels

MOST_STRATA = 24
# A stratum with fewer orders, or with no more products than a bundle, would explain any set away.
FEWEST_ORDERS, FEWEST_PRODUCTS = 20, 6
# A product's sales change at a cut when their G statistic passes this, and this much a sale.
_SIGNIFICANT, _MATERIAL = 20, 0.05
# These bound the work of one cut.
_PRODUCTS_TESTED, _FEWEST_SALES = 800, 4
_MOST_PERIODS, _MOST_OUTLETS = 48, 100


@dataclass(frozen=True, eq=False)
class _Stratum:
    orders: Indices
    gain: float  # of its best cut; 0 if it has none
    left: Mask
    outlets: list[Indices]  # the ways of grouping orders that are still worth trying


def stratify(baskets: Sparse, times: Times | None, places: Indices | None) -> Indices:
    """Each order's stratum, numbered from 0. `times` must ascend."""
    if baskets.shape[0] < 2 * FEWEST_ORDERS:
        return np.zeros(baskets.shape[0], np.intp)
    days = None if times is None else times.astype("datetime64[D]").astype(int)
    # The hour is left out: a sandwich and a drink do share lunchtime, and that is the bundle.
    known = [hidden_channels(baskets), places, None if days is None else days % 7]
    outlets = [values for values in known if values is not None and np.ptp(values)]
    strata = [_with_best_cut(np.arange(baskets.shape[0]), baskets, days, outlets)]
    while len(strata) < MOST_STRATA and (best := max(strata, key=lambda s: s.gain)).gain > 0:
        strata.remove(best)
        for side in (best.left, ~best.left):
            strata.append(_with_best_cut(best.orders[side], baskets, days, best.outlets))
    numbers = np.zeros(baskets.shape[0], np.intp)
    for number, stratum in enumerate(strata):
        numbers[stratum.orders] = number
    return numbers


def _with_best_cut(
    orders: Indices, baskets: Sparse, days: Indices | None, outlets: list[Indices]
) -> _Stratum:
    uncut = 0.0, np.zeros(len(orders), bool)
    if len(orders) < 2 * FEWEST_ORDERS:
        return _Stratum(orders, *uncut, [])
    sales = _Sales(baskets[orders])
    in_time = uncut if days is None else sales.cut_in_sequence(_periods(days[orders]))
    cuts = [sales.cut_in_two_groups(_main_outlets(values[orders])) for values in outlets]
    telling = [values for values, (gain, _) in zip(outlets, cuts, strict=True) if gain > 0]
    gain, left = max([in_time, *cuts], key=lambda cut: cut[0])
    return _Stratum(orders, gain, left, telling)


def _periods(days: Indices) -> Indices:
    """Runs of whole days, with about as many orders each."""
    starts = np.unique(days[np.arange(_MOST_PERIODS) * len(days) // _MOST_PERIODS])
    return starts.searchsorted(days, side="right") - 1


def _main_outlets(outlets: Indices) -> Indices:
    """Stores, channels or weekdays renumbered from 0, with the smallest taken as one."""
    _, numbers, orders = np.unique(outlets, return_inverse=True, return_counts=True)
    main = top_k(orders.astype(float), _MOST_OUTLETS)
    renumbered = np.full(len(orders), len(main))
    renumbered[main] = np.arange(len(main))
    return renumbered[numbers]


class _Sales:
    """The lines of some orders' best-selling products, to be counted by blocks of orders."""

    def __init__(self, baskets: Sparse) -> None:
        counts = np.bincount(baskets.indices)
        tested = top_k(np.where(counts >= _FEWEST_SALES, counts, np.nan), _PRODUCTS_TESTED)
        self._lines = baskets[:, tested]
        self._sizes = np.diff(baskets.indptr)

    def cut_in_sequence(self, blocks: Indices) -> tuple[float, Mask]:
        table = self._table(blocks)
        return self._best_cut(blocks, table, np.arange(len(table)))

    def cut_in_two_groups(self, blocks: Indices) -> tuple[float, Mask]:
        """The blocks are lined up along the main axis on which their mixes differ."""
        table = self._table(blocks)
        lines = np.bincount(blocks, self._sizes) + 1e-9
        expected = np.outer(lines / lines.sum(), table.sum(axis=0)).astype(np.float32)
        residuals = (table - expected) / np.sqrt(expected)
        axis = residuals[np.square(residuals).sum(axis=1).argmax()]
        for _ in range(3):  # einsum, unlike BLAS, rounds alike on any number of threads
            axis = np.einsum("bp,b->p", residuals, np.einsum("bp,p->b", residuals, axis))
            axis /= np.abs(axis).max(initial=1e-9)
        along = np.einsum("bp,p->b", residuals, axis) / np.sqrt(lines)
        gain, left = self._best_cut(blocks, table, np.argsort(along, kind="stable"))
        # Being free to put each block on either side is worth this much by chance.
        return gain - 2 * np.log(2) * len(table), left

    def _table(self, blocks: Indices) -> Floats:
        shape = blocks.max() + 1, self._lines.shape[1]
        cells = (blocks * shape[1]).repeat(np.diff(self._lines.indptr)) + self._lines.indices
        return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape).astype(np.float32)

    def _best_cut(self, blocks: Indices, table: Floats, sequence: Indices) -> tuple[float, Mask]:
        """The gain of the best cut in this sequence of blocks, and the orders before it."""
        left, totals = table[sequence].cumsum(axis=0), table.sum(axis=0)
        orders = np.bincount(blocks)[sequence].cumsum()
        products = np.minimum((left > 0).sum(axis=1), (left < totals).sum(axis=1))
        enough = np.minimum(orders, len(blocks) - orders) >= FEWEST_ORDERS
        cuts = np.flatnonzero(enough & (products >= FEWEST_PRODUCTS))
        if not len(cuts):
            return 0, np.zeros(len(blocks), bool)
        lines = np.bincount(blocks, self._sizes)[sequence].cumsum()
        share = (lines[cuts, None] / lines[-1]).astype(np.float32)
        g = _deviance(left[cuts], totals * share)
        g += _deviance(totals - left[cuts], totals * (1 - share))
        gains = np.maximum(g - (_SIGNIFICANT + _MATERIAL * totals), 0).sum(axis=1)
        return float(gains.max()), np.isin(blocks, sequence[: cuts[gains.argmax()] + 1])


def _deviance(seen: Floats, expected: Floats) -> Floats:
    return 2 * seen * np.log(np.maximum(seen, 1) / expected)
