"""Which products of a cart have kept company before: in orders, or in the shop's bundles."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from goeswith.data import GUEST, Floats, Indices, Sparse
from goeswith.signals import Signals
from goeswith.signals.chance import chance_of_joining
from goeswith.signals.pairs import pairs_of

# An order with more other lines than this counts for less: big orders make pairs by chance.
FULL_VOICE_LINES = 10
# Orders make a pair a bundle at even odds when it meets in this share of its rarer product's
# orders, beyond chance and after allowing for luck.
TELLING_SHARE = 0.08
# Like titles count for less when the pair's lift in the orders is surely this low.
_LIFTS, _TRUST = (1, 2), (0.2, 1)
# What is left of the doubt about a pair for each of the shop's bundles that holds it.
DOUBT_PER_BUNDLE = 0.15


class Verdict(NamedTuple):
    """What the orders say of each pair, from 0 to 1."""

    joined: Floats  # how surely they make it part of a bundle
    possible: Floats  # low if it has had its chance, and meets no more often than any other


class Company:
    def __init__(self, signals: Signals) -> None:
        self._shop = signals.shop
        self._orders = signals.orders

    def in_orders(self, items: Indices, without: Sequence[int] = ()) -> Verdict:
        first, second = pairs_of(len(items))
        if np.count_nonzero(self._orders.counts[items] > 1) < 2:
            return Verdict(np.zeros(len(first)), np.ones(len(first)))
        met = _meetings(self._orders.by_item, items, self._voices, without)
        rarer = np.minimum(met[first, first], met[second, second])
        lines, all_lines = self._other_lines
        ours, theirs = lines[items[first]], lines[items[second]]
        chance = chance_of_joining(ours, theirs / all_lines, (ours + theirs) / 2 / all_lines)
        # The square root of a count has a standard error of a half.
        root = np.sqrt(met[first, second])
        at_least, at_most = np.maximum(root - 1, 0) ** 2, (root + 1.5) ** 2
        share = np.maximum(at_least - chance, 0) / (np.maximum(rarer - chance, 0) + 2)
        # Where chance alone would join most orders, as in a tiny shop, no lift can be expected.
        lift = at_most / np.maximum(np.minimum(chance, rarer / 3), 1e-9)
        return Verdict(share**2 / (share**2 + TELLING_SHARE**2), np.interp(lift, _LIFTS, _TRUST))

    def in_bundles(self, items: Indices, without: Sequence[int] = ()) -> Floats:
        """For each pair, how surely the shop's own bundles make it part of one, from 0 to 1."""
        pairs = pairs_of(len(items))
        if not self._shop.bundles:
            return np.zeros(len(pairs[0]))
        met = _meetings(self._by_item, items, np.ones(len(self._shop.bundles)), without)
        return 1 - DOUBT_PER_BUNDLE ** met[pairs]

    @cached_property
    def _by_item(self) -> Sparse:
        return sparse.csr_array(self._shop.bundle_items.T)

    @cached_property
    def _voices(self) -> Floats:
        """What each order counts for. No customer counts for more orders than the median one."""
        orders = self._shop.orders
        voices = FULL_VOICE_LINES / np.maximum(orders.sizes - 1, FULL_VOICE_LINES)
        known = np.flatnonzero(orders.customers != GUEST)
        if len(known):
            placed = np.bincount(orders.customers[known])
            # Each guest order is taken for a customer of its own.
            usual = np.median(np.r_[placed[placed > 0], np.ones(len(orders) - len(known))])
            voices[known] *= np.minimum(usual / placed[orders.customers[known]], 1)
        return voices

    @cached_property
    def _other_lines(self) -> tuple[Floats, float]:
        """The lines that each product has shared an order with, and their sum."""
        lines = self._orders.by_item @ (self._voices * (self._shop.orders.sizes - 1))
        return lines, max(lines.sum(), 1.0)


def _meetings(by_item: Sparse, items: Indices, weights: Floats, without: Sequence[int]) -> Floats:
    """For each two products, the summed weight of the columns that hold both."""
    rows = by_item[items]
    rows.data = np.sqrt(weights[rows.indices])
    for column in without:
        rows.data[rows.indices == column] = 0
    return (rows @ rows.T).toarray()
