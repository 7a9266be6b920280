"""Finding the sets of products that orders back: first pairs, then pairs grown one by one."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy import sparse

from goeswith.data import Floats, Indices, Mask, Sparse, top_k
from goeswith.discovery.sample import Sample
from goeswith.discovery.significance import MIN_VOICES, beyond_chance, count_voices, luck_allowed
from goeswith.signals.chance import chance_of_joining
from goeswith.workers import map_parts

# A set grows only by a product that this share of its orders hold too.
MIN_RETENTION = 0.25
# A set is tight when each product beyond its best-selling pair keeps this share of the orders.
TIGHT_RETENTION = 0.65
GROWTHS_PER_SET = 2
PAIRS_PER_PRODUCT = 12
# Bounds the memory that one part needs, in matrix entries.
WORK_PER_PART = 2_000_000


@dataclass(frozen=True, eq=False)
class Candidates:
    """Sets of one size."""

    items: Indices  # a row of ascending product numbers for each set
    votes: Sparse  # sets by the sample's orders: the latest order of each voice that bought it
    excess: Floats  # the share of its orders that chance does not account for
    tight: Mask


def find_candidates(
    sample: Sample, allowed: Mask, boost: Floats, seeds: int, max_size: int
) -> list[Candidates]:
    """Start from the `seeds` strongest pairs of allowed products, where `boost` favours some."""
    luck = luck_allowed(sample.counts)
    products = np.flatnonzero(allowed & (sample.counts >= MIN_VOICES))
    if len(products) < 2:
        return []
    parts = _in_parts(products, sample.lines_with[products])
    found = map_parts(_linked_pairs, parts, sample, allowed, luck)
    first, second, together, strength = map(np.concatenate, zip(*found, strict=True))
    links = sparse.csr_array((together, (first, second)), (len(allowed),) * 2)
    links = links + links.T
    strength *= np.maximum(boost[first], boost[second])
    sets = _seed_pairs(first, second, strength, seeds)
    chances = _pair_chance(sets[:, 0], sets[:, 1], sample)
    levels = []
    while len(sets) and sets.shape[1] <= max_size:
        work = sample.counts[sets].sum(axis=1) + sample.lines_with[sets].min(axis=1)
        parts_of_level = [
            (sets[rows], chances[rows]) for rows in _in_parts(np.arange(len(sets)), work)
        ]
        results = list(map_parts(_test_and_grow, parts_of_level, sample, links, luck))
        levels += [passed for passed, _, _ in results]
        grown = np.concatenate([grown for _, grown, _ in results])
        sets, firsts = np.unique(grown, axis=0, return_index=True)
        chances = np.concatenate([chance for _, _, chance in results])[firsts]
    return levels


def _in_parts(numbers: Indices, work: Floats) -> list[Indices]:
    part = np.cumsum(work) // WORK_PER_PART
    return np.split(numbers, np.flatnonzero(np.diff(part)) + 1)


def _pair_chance(first: Indices, second: Indices, sample: Sample) -> Floats:
    """For each pair, the orders that chance gives it and the most that it could have had."""
    others, shares = sample.lines_with - sample.counts, sample.shares
    chance = np.maximum(
        chance_of_joining(others[first], shares[second], shares[first]),
        chance_of_joining(others[second], shares[first], shares[second]),
    )
    return np.column_stack([chance, np.minimum(sample.counts[first], sample.counts[second])])


def _linked_pairs(
    products: Indices, sample: Sample, allowed: Mask, luck: float
) -> tuple[Indices, Indices, Floats, Floats]:
    """These products' pairs that pass, with their orders and their recent orders over chance."""
    # One product gives both sums: the count in the real part, the weight in the imaginary.
    rows = sample.by_item[products].astype(np.complex64)
    rows.data += 1j * sample.weights[rows.indices].astype(np.float32)
    sums = (rows @ sample.baskets).tocoo()
    first, second = products[sums.row], sums.col
    kept = (sums.data.real >= MIN_VOICES) & (first < second) & allowed[second]
    first, second, sums = first[kept], second[kept], sums.data[kept].astype(complex)
    chance, possible = _pair_chance(first, second, sample).T
    passed = beyond_chance(sums.real, 1, chance, possible, luck)
    strength = sums.imag * (1 - chance / sums.real)
    return first[passed], second[passed], sums.real[passed], strength[passed]


def _seed_pairs(first: Indices, second: Indices, strength: Floats, seeds: int) -> Indices:
    """The strongest pairs, without letting a few best-sellers take every place."""
    pairs = np.column_stack([first, second])[top_k(strength, seeds * 20)]
    place = np.arange(len(pairs)).repeat(2)
    ranks = _ranks_within(pairs.ravel(), place).reshape(-1, 2)
    return pairs[ranks.max(axis=1, initial=0) < PAIRS_PER_PRODUCT][:seeds]


def _ranks_within(groups: Indices, *keys: Floats | Indices) -> Indices:
    """Each entry's place in its group, from 0, by ascending keys."""
    order = np.lexsort((*reversed(keys), groups))
    ranks = np.empty(len(groups), int)
    ranks[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return ranks


def _test_and_grow(
    part: tuple[Indices, Floats], sample: Sample, links: Sparse, luck: float
) -> tuple[Candidates, Indices, Floats]:
    """The sets that still pass when each customer is one voice, and their likeliest supersets."""
    sets, chances = part
    holding = _in_all(sample.by_item, sets)
    votes, repeats = count_voices(holding, sample.voices)
    voices = np.diff(votes.indptr).astype(float)
    passed = beyond_chance(voices, repeats, chances[:, 0], chances[:, 1], luck)
    sets, holding, votes = sets[passed], holding[passed], votes[passed]

    joint = (holding @ sample.baskets).multiply(_in_all(links, sets).astype(bool)).tocoo()
    orders = np.diff(holding.indptr)
    kept = joint.data >= MIN_RETENTION * orders[joint.row]
    rows, added, together = joint.row[kept], joint.col[kept], joint.data[kept]
    best = _ranks_within(rows, -together, added) < GROWTHS_PER_SET
    rows, added = rows[best], added[best]
    other_lines = holding @ sample.sizes - orders * sets.shape[1]
    taken = sample.shares[sets].sum(axis=1)
    chance = chance_of_joining(other_lines[rows], sample.shares[added], taken[rows])
    grown = np.sort(np.column_stack([sets[rows], added]), axis=1)
    found = Candidates(sets, votes, 1 - chances[passed, 0] / orders, _tight(sets, orders, links))
    return found, grown, np.column_stack([chance, orders[rows]])


def _tight(sets: Indices, orders: Indices, links: Sparse) -> Mask:
    beyond_pair = sets.shape[1] - 2
    if not beyond_pair or not len(sets):
        return np.zeros(len(sets), bool)
    best_pair = np.max([links[first, second] for first, second in combinations(sets.T, 2)], axis=0)
    return orders >= TIGHT_RETENTION**beyond_pair * best_pair


def _in_all(matrix: Sparse, sets: Indices) -> Sparse:
    """For each set, the columns that all of its products' rows have."""
    shared = matrix[sets[:, 0]]
    for members in sets.T[1:]:
        shared = shared.multiply(matrix[members])
    return shared
