"""Finding the ways in which orders combine types: a few of one, or one each of several."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from goeswith.data import Floats, Mask, Slot, Sparse, incidence, top_k
from goeswith.discovery.candidates import MIN_RETENTION, Candidate, in_all, ranks_within
from goeswith.discovery.coverage import Coverage
from goeswith.discovery.rules import Rules
from goeswith.discovery.significance import level_by_rank
from goeswith.signals.cooccurrence import shared_orders

MOST_PICKED = 4
GROWTHS_PER_DEAL = 3
# In standard errors: only what stands out from the shuffled orders is worth a full test.
LEAD = 2.5


def find_deals(
    slots: Sequence[Slot[int]], coverage: Coverage, seeds: int, rules: Rules
) -> list[Candidate]:
    """Untested deals over these slots: up to `seeds` of each size."""
    if not slots:
        return []
    members = incidence((slot.items for slot in slots), coverage.baskets[0].shape[1])
    lines = [sparse.csr_array(members @ baskets.T) for baskets in coverage.baskets]
    overlap = sparse.csr_array(members @ members.T)
    ranks = np.argsort(np.argsort(-lines[0].sum(axis=1), kind="stable")) + 1
    levels = {
        s.items: level_by_rank(r, len(slots)) for s, r in zip(slots, ranks.tolist(), strict=True)
    }
    filled, most = [each.sign() for each in lines], max(MOST_PICKED, rules.min_size)
    found = [
        *_picks(slots, lines, coverage.weights, min(most, rules.max_size)),
        *_choices(slots, filled, overlap, coverage.weights, seeds, rules.max_size),
    ]
    return [Candidate(deal, promise, min(levels[s.items] for s in deal)) for deal, promise in found]


def _picks(
    slots: Sequence[Slot[int]], lines: Sequence[Sparse], weights: Floats, most: int
) -> Iterator[tuple[tuple[Slot[int], ...], float]]:
    """`lines` are slots by orders, real and shuffled."""
    for pick in range(2, most + 1):
        real, chance = (each >= pick for each in lines)
        gains = real @ weights - chance @ weights
        clear = _stands_out(real.sum(axis=1), chance.sum(axis=1)) & (gains > 0)
        for at in np.flatnonzero(clear).tolist():
            yield (replace(slots[at], pick=pick),), float(gains[at])


def _choices(
    slots: Sequence[Slot[int]],
    filled: Sequence[Sparse],
    overlap: Sparse,
    weights: Floats,
    seeds: int,
    max_size: int,
) -> Iterator[tuple[tuple[Slot[int], ...], float]]:
    """Pairs of slots, and then the best of each size grown by one more."""
    by_order = [sparse.csr_array(each.T) for each in filled]
    sets = np.arange(len(slots))[:, None]
    while len(sets) and sets.shape[1] < max_size:
        holding = [in_all(each, sets) for each in filled]
        (real, recent), (chance, by_chance) = (
            _joined(*each, weights) for each in zip(holding, by_order, strict=True)
        )
        gains = recent - by_chance
        open_ = (incidence(sets, len(slots)) @ overlap).toarray() == 0
        open_ &= _stands_out(real, chance) & (gains > 0)
        if sets.shape[1] > 1:
            rates = chance / np.maximum(holding[1].sum(axis=1), 1)[:, None]
            orders = holding[0].sum(axis=1)[:, None]
            open_ &= (real >= MIN_RETENTION * orders) & (real > rates * orders)
        rows, added = np.nonzero(open_)
        if sets.shape[1] > 1:
            best = ranks_within(rows, -gains[rows, added], added) < GROWTHS_PER_DEAL
            rows, added = rows[best], added[best]
        grown = np.sort(np.column_stack([sets[rows], added]), axis=1)
        grown, firsts = np.unique(grown, axis=0, return_index=True)
        promises = gains[rows, added][firsts]
        kept = top_k(promises, seeds)
        sets = grown[kept]
        for numbers, promise in zip(sets.tolist(), promises[kept].tolist(), strict=True):
            yield tuple(slots[at] for at in numbers), promise


def _joined(holding: Sparse, by_order: Sparse, weights: Floats) -> tuple[Floats, Floats]:
    """Sets by slots: the orders that fill both, and their weight."""
    pairs = shared_orders(holding, by_order, weights)
    orders, recent = np.zeros((2, holding.shape[0], by_order.shape[1]), np.float32)
    orders[pairs.row, pairs.column], recent[pairs.row, pairs.column] = pairs.orders, pairs.recent
    return orders, recent


def _stands_out(real: Floats, chance: Floats) -> Mask:
    return real - chance >= LEAD * np.sqrt(chance + 1)
