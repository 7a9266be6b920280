"""The one test that decides whether orders back a set of products."""

import numpy as np

from goeswith.data import Floats, Indices, Mask, Sparse
from goeswith.signals.cooccurrence import MIN_CUSTOMERS, MIN_LIFT

# How many of a shop's pairs may pass by chance, by its number of products. Among few products a
# pair's own orders raise its chance, which already makes the test stricter than it says.
CATALOGUE_SIZES, FALSE_PAIRS = (15, 60), (0.4, 0.05)
# The level for a set that was named beforehand, and so is not the best of many.
RETEST_LEVEL = 0.001


def significance_level(counts: Indices) -> float:
    """The largest p-value that counts, by Bonferroni's correction for all pairs of products."""
    products = np.count_nonzero(counts >= MIN_CUSTOMERS)
    pairs = max(products * (products - 1) / 2, 50)
    return float(np.interp(products, CATALOGUE_SIZES, FALSE_PAIRS) / pairs)


def beyond_chance(
    customers: Floats, repeats: Floats | float, chance: Floats, possible: Floats, level: float
) -> Mask:
    """A binomial test of so many customers, with `repeats` orders each.

    `chance` of the `possible` orders would hold the set anyway.
    """
    from scipy.special import betainc  # a quarter of a second that most questions don't need

    passed = (customers >= MIN_CUSTOMERS) & (customers * repeats >= MIN_LIFT * chance)
    seen, trials = customers[passed].astype(float), (possible / repeats)[passed]
    rate = np.minimum(chance / np.maximum(possible, 1), 1)[passed]
    passed[passed] = betainc(seen, np.maximum(trials - seen, 0) + 1, rate) <= level
    return passed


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
