"""Judging a list of bundles on orders that came after it was made."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from goeswith.data import Orders, Slot, Slots, as_slots, options_in, shape_of, size_of
from goeswith.signals import OrderSignals

JUDGED_SIZES = (2, 50)
# A fixed set holds in this many orders, if that is so many times what independent sales would give.
HOLD_ORDERS, HOLD_LIFT = 3, 2
# Wide slots can't reach such a lift. A deal holds if it is this many standard errors above chance.
HOLD_ERRORS = 2
SWAPS_PER_LINE = 5


@dataclass(frozen=True)
class ListScores:
    reach: float  # the share of judged orders that fill some bundle
    hold: float  # the share of bundles that are still bought together beyond chance
    products: int
    mean_size: float


def judge_list(listed: Sequence[Slots], later: Orders) -> ListScores:
    if not (bundles := list(map(as_slots, listed))):
        return ListScores(0, 0, 0, 0)
    judged = OrderSignals(judged_orders(later))
    whole = [judged.holding(slots) for slots in bundles]
    return ListScores(
        reach=len(np.unique(np.concatenate(whole))) / max(len(judged.orders), 1),
        hold=float(np.mean([_holds(slots, judged) for slots in bundles])),
        products=len({item for slots in bundles for item in options_in(slots)}),
        mean_size=float(np.mean([size_of(slots) for slots in bundles])),
    )


def _holds(slots: Sequence[Slot[int]], judged: OrderSignals) -> bool:
    if (seen := len(judged.holding(slots))) < HOLD_ORDERS:
        return False
    if shape_of(slots) == "fixed":
        shares = judged.counts[list(options_in(slots))] / len(judged.orders)
        return bool(seen >= HOLD_LIFT * len(judged.orders) * shares.prod())
    counted = judged.cooccurrence
    chance = counted.joining(slots)[0].min()
    return bool(len(counted.holding(slots)) >= chance + HOLD_ERRORS * np.sqrt(chance))


def judged_orders(later: Orders) -> Orders:
    smallest, largest = JUDGED_SIZES
    return later.take(np.flatnonzero((later.sizes >= smallest) & (later.sizes <= largest)))


def shuffled(orders: Orders, seed: int = 0) -> Orders:
    """The orders with products swapped at random: sizes and sales stay, and the pairing goes.

    A list's gain is its reach, less its reach in the judged orders shuffled.
    """
    rng, baskets = np.random.default_rng(seed), orders.baskets
    items = baskets.indices.copy()
    rows = np.arange(len(orders)).repeat(orders.sizes) * baskets.shape[1]
    for _ in range(2 * SWAPS_PER_LINE):
        lines = rng.permutation(len(items))[: len(items) // 2 * 2].reshape(2, -1)
        arriving = rows[lines] + items[lines[::-1]]
        _, kinds, copies = np.unique(
            np.r_[arriving.ravel(), rows + items], return_inverse=True, return_counts=True
        )
        doubled = (copies[kinds[: lines.size]] > 1).reshape(2, -1).any(axis=0)
        items[lines[:, ~doubled]] = items[lines[::-1, ~doubled]]
    swapped = sparse.csr_array((baskets.data, items, baskets.indptr), baskets.shape)
    return replace(orders, baskets=swapped.sorted_indices(), revenue=None, quantities=None)
