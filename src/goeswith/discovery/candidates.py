"""Finding the sets of products that orders back: first pairs, then pairs grown one by one."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

import numpy as np
from scipy import sparse

from goeswith.data import Floats, Indices, Mask, Slot, Sparse, options_in, shape_of, top_k
from goeswith.discovery.significance import (
    RETEST_LEVEL,
    beyond_chance,
    once_per_customer,
    significance_level,
)
from goeswith.signals.cooccurrence import (
    MIN_CUSTOMERS,
    Cooccurrence,
    chance_of_drawing,
    in_parts,
)
from goeswith.workers import map_parts

# A set grows only by a product that this share of its orders hold too.
MIN_RETENTION = 0.25
# A set is tight when each product beyond its best-selling pair keeps this share of the orders.
TIGHT_RETENTION = 0.65
GROWTHS_PER_SET = 2
PAIRS_PER_PRODUCT = 12
# Bounds the memory that one part needs, in matrix entries.
WORK_PER_PART = 2_000_000
# The search for pairs may stop after each of this many waves of equal work.
WAVES = 8


@dataclass(frozen=True, eq=False)
class Candidate:
    slots: tuple[Slot[int], ...]
    promise: float  # its recent orders beyond chance
    level: float = RETEST_LEVEL  # of the test that it has yet to pass
    tight: bool = False  # shoppers keep it whole
    incumbent: bool = False  # it was on the previous list
    customers: float = 1e9  # at most


def find_candidates(
    counted: Cooccurrence, allowed: Mask, boost: Floats, seeds: int, max_size: int
) -> list[Candidate]:
    """Start from the `seeds` strongest pairs of allowed products, where `boost` favours some."""
    level = significance_level(counted.counts * allowed)
    products = np.flatnonzero(allowed & (counted.counts >= MIN_CUSTOMERS))
    if len(products) < 2:
        return []
    sets, backed = _seed_pairs(counted.fitted(), products, boost, seeds, level)
    chances = np.column_stack([counted.expected(*sets.T), counted.counts[sets].min(axis=1)])
    candidates = []
    while len(sets) and sets.shape[1] <= max_size:
        work = counted.counts[sets].sum(axis=1) + counted.pair_work[sets].min(axis=1)
        runs = in_parts(np.arange(len(sets)), work, WORK_PER_PART)
        of_size = [(sets[rows], chances[rows]) for rows in runs]
        results = list(map_parts(_test_and_grow, of_size, counted, backed, level))
        candidates += [one for passed, _, _ in results for one in passed]
        grown = np.concatenate([grown for _, grown, _ in results])
        sets, firsts = np.unique(grown, axis=0, return_index=True)
        chances = np.concatenate([chance for _, _, chance in results])[firsts]
    return candidates


def standing(slots: tuple[Slot[int], ...], counted: Cooccurrence) -> Candidate:
    """A bundle of the previous list, to be tested again."""
    whole, items = counted.holding(slots), np.array(options_in(slots))
    excess = 1 - counted.joining(slots)[0].max() / max(len(whole), 1)
    tight = shape_of(slots) == "fixed" and bool(
        _tight(len(items), len(whole), np.triu(counted.among(items).orders, 1).max())
    )
    promise = max(counted.weights[whole].sum() * excess, 0)
    return Candidate(slots, promise, tight=tight, incumbent=True)


def _seed_pairs(
    counted: Cooccurrence, products: Indices, boost: Floats, seeds: int, level: float
) -> tuple[Indices, Sparse]:
    """The strongest pairs, and a table of the orders of all pairs that pass.

    No pair is stronger than its rarer product's sales, so products are paired from the best-seller
    down, until the rest could displace no seed.
    """
    products = products[np.argsort(-counted.recent_counts[products], kind="stable")]
    bounds = np.r_[counted.recent_counts[products] * boost.max(), 0]
    found: list[tuple[Indices, Indices, Floats, Floats]] = []
    work = counted.pair_work[products]
    for wave in in_parts(np.arange(len(products)), work, (work.sum() + 1) / WAVES):
        parts = in_parts(wave, work[wave], WORK_PER_PART)
        found += map_parts(_backed_pairs, parts, products, counted, level)
        first, second, together, strength = map(np.concatenate, zip(*found, strict=True))
        strength *= np.maximum(boost[first], boost[second])
        best = _strongest(first, second, strength, seeds)
        if len(best) == seeds and strength[best[-1]] > bounds[wave[-1] + 1]:
            break
    backed = sparse.csr_array((together, (first, second)), (len(boost),) * 2)
    return np.sort(np.column_stack([first[best], second[best]]), axis=1), backed + backed.T


def _backed_pairs(
    part: Indices, products: Indices, counted: Cooccurrence, level: float
) -> tuple[Indices, Indices, Floats, Floats]:
    """The pairs that pass, with their orders and their recent orders over chance.

    Each product of the part is paired with those before it, so no pair is counted twice.
    """
    pairs = counted.shared(products[part], products[: part[-1]], MIN_CUSTOMERS)
    once = pairs.column < part[pairs.row]
    row, column = pairs.row[once], pairs.column[once]
    together, recent = pairs.orders[once], pairs.recent[once]
    first, second = products[part[row]], products[column]
    chance = counted.expected(first, second)
    possible = np.minimum(counted.counts[first], counted.counts[second])
    kept = np.flatnonzero(beyond_chance(together, 1, chance, possible, level))
    kept = kept[np.lexsort((column[kept], row[kept]))]  # so that ties fall alike in any parts
    return first[kept], second[kept], together[kept], (recent * (1 - chance / together))[kept]


def _strongest(first: Indices, second: Indices, strength: Floats, seeds: int) -> Indices:
    """Which pairs are the strongest, without letting a few best-sellers take every place."""
    best = top_k(strength, seeds * 20)
    members = np.column_stack([first[best], second[best]]).ravel()
    ranks = ranks_within(members, np.arange(len(best)).repeat(2)).reshape(-1, 2)
    return best[ranks.max(axis=1, initial=0) < PAIRS_PER_PRODUCT][:seeds]


def ranks_within(groups: Indices, *keys: Floats | Indices) -> Indices:
    """Each entry's place in its group, from 0, by ascending keys."""
    order = np.lexsort((*reversed(keys), groups))
    ranks = np.empty(len(groups), int)
    ranks[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return ranks


def _test_and_grow(
    part: tuple[Indices, Floats], counted: Cooccurrence, backed: Sparse, level: float
) -> tuple[list[Candidate], Indices, Floats]:
    """The sets that still pass when each customer counts once, and their likeliest supersets."""
    sets, chances = part
    holding = in_all(counted.by_item, sets)
    latest, repeats = once_per_customer(holding, counted.customers)
    customers = np.diff(latest.indptr).astype(float)
    passed = beyond_chance(customers, repeats, chances[:, 0], chances[:, 1], level)
    sets, holding = sets[passed], holding[passed]
    orders = np.diff(holding.indptr)
    promises = ((holding @ counted.weights) * (1 - chances[passed, 0] / orders)).tolist()
    tight = _tight(sets.shape[1], orders, _best_pair(sets, backed)).tolist()
    people = customers[passed].tolist()
    found = [
        Candidate(tuple(map(_alone, items)), promises[n], tight=tight[n], customers=count)
        for n, (items, count) in enumerate(zip(sets.tolist(), people, strict=True))
    ]

    joint = (holding @ counted.baskets).multiply(in_all(backed, sets).astype(bool)).tocoo()
    kept = joint.data >= MIN_RETENTION * orders[joint.row]
    rows, added, together = joint.row[kept], joint.col[kept], joint.data[kept]
    best = ranks_within(rows, -together, added) < GROWTHS_PER_SET
    rows, added = rows[best], added[best]
    chance = _chance_of_growing(sets[rows], added, holding[rows], counted)
    grown = np.sort(np.column_stack([sets[rows], added]), axis=1)
    return found, grown, np.column_stack([chance, orders[rows]])


@lru_cache(2**16)
def _alone(item: int) -> Slot[int]:
    return Slot((item,))


def _chance_of_growing(
    sets: Indices, added: Indices, holding: Sparse, counted: Cooccurrence
) -> Floats:
    """`Cooccurrence.chance_of_joining`, summed over the orders of each of many sets at once."""
    row, orders = holding.tocoo().coords
    taken = counted.shares(sets[row], orders[:, None]).sum(axis=1)
    share = counted.shares(added[row], orders) / np.maximum(1 - taken, 1e-9)
    chances = chance_of_drawing(counted.sizes[orders] - sets.shape[1], share)
    return np.bincount(row, chances, len(sets)).astype(float)


def _best_pair(sets: Indices, backed: Sparse) -> Floats:
    if not len(sets):
        return np.empty(0)
    return np.max([backed[first, second] for first, second in combinations(sets.T, 2)], axis=0)


def _tight(size: int, orders: Indices | int, best_pair: Floats) -> Mask:
    return (size > 2) & (orders >= TIGHT_RETENTION ** (size - 2) * best_pair)


def in_all(matrix: Sparse, sets: Indices) -> Sparse:
    """For each set, the columns that all of its products' rows have."""
    shared = matrix[sets[:, 0]]
    for members in sets.T[1:]:
        shared = shared.multiply(matrix[members])
    return shared
