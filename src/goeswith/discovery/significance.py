"""The one test that decides whether orders back a set of products."""

from collections.abc import Sequence
from math import log

import numpy as np
from scipy import sparse

from goeswith.data import Floats, Indices, Mask, Slot, Sparse, options_in
from goeswith.signals.cooccurrence import MIN_CUSTOMERS, MIN_LIFT, Cooccurrence

# How many of a shop's pairs may pass by chance, by its number of products. Among few products a
# pair's own orders raise its chance, which already makes the test stricter than it says.
CATALOGUE_SIZES, FALSE_PAIRS = (15, 60), (0.4, 0.05)
FALSE_DEALS = 0.05
# The level for a set that was named beforehand, and so is not the best of many.
RETEST_LEVEL = 0.001
# Staples can't have a high lift. It is enough to beat chance by this share of the orders.
STAPLE_GAIN = 0.015
# In a bundle that fills this share of the orders, a slot need only not be shunned.
STAPLE_REACH = 0.2
# Orders beyond this percentile of a bundle's customers are a wholesaler's, and do not count.
USUAL_BUYER = 95
# Guests' orders whose other products are this much alike are taken for one regular's. That can
# only matter for a bundle of few orders. Products that nearly all of them hold are of a larger kit.
ALIKE, FEW_ORDERS, OF_THE_KIT = 0.6, 300, 0.9


def significance_level(counts: Indices) -> float:
    """The largest p-value that counts, by Bonferroni's correction for all pairs of products."""
    products = np.count_nonzero(counts >= MIN_CUSTOMERS)
    pairs = max(products * (products - 1) / 2, 50)
    return float(np.interp(products, CATALOGUE_SIZES, FALSE_PAIRS) / pairs)


def level_by_rank(rank: int, slots: int) -> float:
    """The level for a deal whose rarest slot has this rank by sales, from 1.

    Few deals can be made of best-sellers, so less is asked of them: a weighted Bonferroni bound.
    """
    return FALSE_DEALS / (max(rank, 5) ** 2 * (1 + log(slots)))


def beyond_chance(
    customers: Floats,
    repeats: Floats | float,
    chance: Floats,
    possible: Floats,
    level: float,
    least: Floats | None = None,
) -> Mask:
    """A binomial test of so many customers, with `repeats` orders each.

    `chance` of the `possible` orders would hold the set anyway.
    """
    from scipy.special import betainc  # a quarter of a second that most questions don't need

    least = MIN_LIFT * chance if least is None else least
    passed = (customers >= MIN_CUSTOMERS) & (customers * repeats >= least)
    seen, trials = customers[passed].astype(float), (possible / repeats)[passed]
    rate = np.minimum(chance / np.maximum(possible, 1), 1)[passed]
    passed[passed] = betainc(seen, np.maximum(trials - seen, 0) + 1, rate) <= level
    return passed


class Support:
    """The counted orders and the customers behind a bundle of two products or more."""

    def __init__(self, slots: Sequence[Slot[int]], counted: Cooccurrence) -> None:
        self.orders = orders = counted.holding(slots)
        guests = orders[counted.guests[orders]] if len(orders) <= FEW_ORDERS else orders[:0]
        known = counted.customers[np.setdiff1d(orders, guests, assume_unique=True)]
        each = np.sort(np.unique(known, return_counts=True)[1])
        usual = np.minimum(each, each[(len(each) - 1) * USUAL_BUYER // 100]) if len(each) else each
        people = _people_behind(counted.baskets[guests], options_in(slots)) if len(guests) else 0
        self.customers, self.usual_orders = len(each) + people, float(usual.sum()) + people
        self._chance, self._possible = counted.joining(slots)
        self._sizes = counted.sizes
        self.lifts: Floats = len(orders) / np.maximum(self._chance, 1e-9)

    def attached(self, level: float) -> Mask:
        """For each slot, whether it joins the others beyond chance."""
        seen = np.full(len(self._chance), self.customers)
        repeats = self.usual_orders / self.customers if self.customers else 1
        least = least_orders(self._chance, self._sizes)
        return beyond_chance(seen, repeats, self._chance, self._possible, level, least)

    def backs_all(self, level: float) -> bool:
        if len(self.orders) >= STAPLE_REACH * np.count_nonzero(self._sizes > 1):
            # Few bundles can be so common, so this is not the best of many.
            return bool(self.attached(max(level, RETEST_LEVEL)).any() and self.lifts.min() >= 1)
        attached, strong = self.attached(level), self.lifts >= MIN_LIFT
        # A staple must not ride along with slots that belong together without it.
        return bool(attached.all() and (len(strong) < 3 or strong.all() or not strong.any()))


def least_orders(chance: Floats, sizes: Indices) -> Floats:
    """What a bundle needs in orders of these sizes, to be worth calling more than chance."""
    return np.minimum(MIN_LIFT * chance, chance + STAPLE_GAIN * np.count_nonzero(sizes > 1))


def _people_behind(baskets: Sparse, options: Sequence[int]) -> float:
    products, columns, counts = np.unique(baskets.indices, return_inverse=True, return_counts=True)
    telling = (counts < OF_THE_KIT * baskets.shape[0]) & ~np.isin(products, options)
    rest = sparse.csr_array((telling[columns].astype(np.float32), columns, baskets.indptr))
    shared, sizes = (rest @ rest.T).toarray(), rest.sum(axis=1)
    alike = (shared >= 3) & (shared >= ALIKE * (sizes[:, None] + sizes - shared))
    return float((1 / np.maximum(alike.sum(axis=1), 1)).sum())


def once_per_customer(holding: Sparse, customers: Indices) -> tuple[Sparse, Floats]:
    """From sets by orders, keep each customer's latest order, and give the usual orders each.

    That is a harmonic mean, which one wholesaler among many customers hardly moves.
    """
    sets = holding.shape[0]
    rows = np.repeat(np.arange(sets), np.diff(holding.indptr))
    keys = rows * (customers.max(initial=0) + 1) + customers[holding.indices]
    _, from_end, orders = np.unique(keys[::-1], return_index=True, return_counts=True)
    latest = len(keys) - 1 - from_end
    kept = holding.copy()
    kept.data[:] = 0
    kept.data[latest] = 1
    kept.eliminate_zeros()
    inverse = np.bincount(rows[latest], 1 / orders, sets)
    return kept, np.maximum(np.diff(kept.indptr) / np.maximum(inverse, 1e-9), 1)
