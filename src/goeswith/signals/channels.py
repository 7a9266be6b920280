"""Telling a shop's channels apart when no column names them, by ranges that never meet."""

from functools import cached_property

import numpy as np

from goeswith.data import Floats, Indices, Mask, Sparse, top_k

MOST_CHANNELS = 8
# A range's width is the inverse Simpson index of its sales. A narrow one is more likely a bundle or
# a collection, unless this share of its orders are for a single product.
WIDE_RANGE, NARROWEST_RANGE, SOLD_SINGLY = 15, 5.5, 0.15
# Products whose orders hold more than this share of the others are a set, however many they are.
MOST_TAKEN = 0.4
# Products are apart when they meet this share of the times that chance gives, or less.
_APART = 0.15
# Chance must give this many meetings to a product, and to a whole range, for absence to tell.
_TELLING, _TELLING_IN_ALL = 1, 10
_SEEDS_TRIED, _PRODUCTS_TRIED, _ORDERS_TRIED = 40, 1000, 20_000


def hidden_channels(baskets: Sparse) -> Indices:
    """A number for each order: 0 throughout, unless the orders draw on separate ranges."""
    channels = np.zeros(baskets.shape[0], np.intp)
    waiting, found = [np.arange(len(channels))], 1
    while waiting and found < MOST_CHANNELS:
        orders = waiting.pop(0)
        if (side := _split(baskets[orders])) is not None:
            channels[orders[side]] = found
            waiting += [orders[side], orders[~side]]
            found += 1
    return channels


def _split(baskets: Sparse) -> Mask | None:
    """The orders of one of two ranges, if there are two. Other products may sell in both."""
    # Some products never meet by chance, so some orders propose and others confirm.
    step = 2 + baskets.shape[0] // _ORDERS_TRIED
    ranges = _Meetings(baskets[::step]).propose()
    if not _Meetings(baskets[1::step]).confirm(*ranges):
        return None
    ours, theirs = (baskets @ products for products in _Meetings(baskets).refine(ranges[0]))
    first, second = ours > theirs, ours < theirs
    if not first.any() or not second.any():
        return None
    # Orders that show neither range are dealt out as their products' other sales are.
    in_both = np.diff(baskets.indptr) - ours - theirs + 1e-3
    odds = in_both[first].sum() / in_both[first | second].sum()
    return first | (~second & (np.random.default_rng(0).random(len(first)) < odds))


class _Meetings:
    """How often sets of products meet in some orders, against chance over all of them."""

    def __init__(self, baskets: Sparse) -> None:
        self._baskets = baskets
        self._exposure: Floats = (np.diff(baskets.indptr) - 1.0) @ baskets

    def propose(self) -> tuple[Mask, Mask]:
        """Two ranges, grown from the best-seller that misses most of its meetings."""
        best = top_k(self._exposure, _PRODUCTS_TRIED)
        seeds = best[:_SEEDS_TRIED]
        chance = np.outer(self._exposure[seeds], self._shares[best])
        met = (self._baskets[:, seeds].T @ self._baskets[:, best]).toarray()
        missed = (chance * _apart(met, chance)).sum(axis=1)
        return self.refine(np.arange(len(self._shares)) == seeds[missed.argmax()])

    def refine(self, ours: Mask) -> tuple[Mask, Mask]:
        for _ in range(2):
            theirs = self._apart_from(ours)
            ours = self._apart_from(theirs)
        return ours, theirs

    def confirm(self, ours: Mask, theirs: Mask) -> bool:
        chance = self._chance(ours)
        lines, other_lines = self._baskets @ ours, self._baskets @ theirs
        return bool(
            chance[theirs].sum() >= _TELLING_IN_ALL
            and (lines * other_lines).sum() <= _APART * chance[theirs].sum()
            # Substitutes avoid each other too, but a range's products meet all the more.
            and (lines * (lines - 1)).sum() >= chance[ours].sum()
            and self._is_range(ours, lines)
            and self._is_range(theirs, other_lines)
        )

    def _is_range(self, products: Mask, lines: Floats) -> bool:
        width = self._shares[products].sum() ** 2 / np.square(self._shares[products]).sum()
        singly = np.mean(np.diff(self._baskets.indptr)[lines > 0] == 1) >= SOLD_SINGLY
        return bool(
            width >= (NARROWEST_RANGE if singly else WIDE_RANGE)
            and (lines * (lines - 1)).sum() <= MOST_TAKEN * (width - 1) * lines.sum()
        )

    def _apart_from(self, products: Mask) -> Mask:
        return ~products & _apart(self._baskets @ products @ self._baskets, self._chance(products))

    def _chance(self, products: Mask) -> Floats:
        return self._exposure[products].sum() * self._shares

    @cached_property
    def _shares(self) -> Floats:
        return self._exposure / max(self._exposure.sum(), 1)


def _apart(met: Floats, chance: Floats) -> Mask:
    return (chance >= _TELLING) & (met <= _APART * chance)
