"""From the odds of a cart's pairs to its bundles: candidates, their measures, and the choice."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from goeswith.data import Floats, Indices, Mask
from goeswith.signals.pairs import pairs_of

# Every subset of this many products can be tried. It is also the largest bundle.
PART_SIZE = 10
CANDIDATES = 32
# A bundle is kept if its pairs are this likely on average, and if it has this share of the best
# bundle's confidence: below that, it costs more precision than it adds recall.
LEAST_COHESION = 0.2
LEAST_SHARE_OF_BEST = 0.45


class Candidates(NamedTuple):
    members: Mask  # candidates by products
    cohesion: Floats  # the mean probability of each one's pairs
    measures: Floats


def candidates_in(likely: Floats) -> Iterator[Candidates]:
    """The candidates in each part of a cart, given the probability of each of its pairs."""
    for part in _parts(likely):
        found = _candidates(likely[part][:, part])
        members = np.zeros((len(found.members), len(likely)), bool)
        members[:, part] = found.members
        yield found._replace(members=members)


def _parts(likely: Floats) -> Iterator[Indices]:
    """Groups of at most `PART_SIZE` products, cut where the pairs between them are unlikely."""
    count = len(likely)
    if count <= PART_SIZE:
        yield np.arange(count)
        return
    from scipy.cluster.hierarchy import linkage, to_tree

    branches = [to_tree(linkage(1 - likely[pairs_of(count)], "average"))]
    while branches:
        branch = branches.pop()
        if branch.count > PART_SIZE:
            branches += [branch.left, branch.right]
        elif branch.count > 1:
            yield np.sort(branch.pre_order())


def _candidates(likely: Floats) -> Candidates:
    """The subsets that agree best with the probabilities of the pairs, and what sets them apart."""
    count = len(likely)
    subsets, sizes = _subsets(count)
    # How likely it is that every pair within a subset holds, and that none across its edge does.
    inside = np.vecdot(subsets @ np.log(likely + np.eye(count, dtype=np.float32)), subsets) / 2
    across = np.vecdot(subsets @ np.log1p(-likely), 1 - subsets)
    fit = (inside + across) / np.sqrt(sizes * (sizes - 1) / 2 + sizes * (count - sizes))
    best = np.argsort(-fit, kind="stable")[:CANDIDATES]
    subsets, sizes, fit = subsets[best], sizes[best], fit[best]
    members = subsets > 0

    pull = subsets @ likely / (sizes[:, None] - subsets)  # each product's mean with the members
    cohesion = np.vecdot(pull, subsets) / sizes
    leak = np.vecdot(pull, 1 - subsets) / np.maximum(count - sizes, 1)
    closest = (subsets[:, :, None] * likely).max(axis=1)  # each product's best among the members
    farthest = np.where(members[:, :, None], likely + np.eye(count), 1).min(axis=1)
    outside = ((1 - subsets)[:, :, None] * likely).max(axis=1)  # and among the others
    shares = 3 * fit - np.logaddexp.reduce(3 * fit)
    same = np.ones(len(best))
    measures = (
        # Its size, and how it stands among the candidates.
        *(np.log(sizes), np.log(count) * same, np.log1p(count - sizes), sizes == 2, sizes == count),
        *(fit, fit - fit[0], shares, np.log1p(np.arange(len(best)))),
        # How well it holds together, its weakest member, and the strongest that it leaves out.
        *(inside[best] / sizes, across[best] / sizes, cohesion, np.log(cohesion), leak),
        *np.where(members, [pull, closest, farthest], 1).min(axis=2),
        *np.where(members, 0, [pull, closest, farthest, outside]).max(axis=2),
        (closest * subsets).max(axis=1),
        # The cart as a whole.
        *(likely.max() * same, likely.sum() / (count * (count - 1)) * same),
    )
    return Candidates(members, cohesion, np.array(measures, np.float32).T)


def choose(found: Candidates, confidences: Floats) -> list[int]:
    """The likeliest candidates that share no product."""
    chosen: list[int] = []
    left = np.where(found.cohesion >= LEAST_COHESION, confidences, 0)
    least = left.max() * LEAST_SHARE_OF_BEST
    while left.max() > least:
        chosen.append(int(left.argmax()))
        left[found.members @ found.members[chosen[-1]]] = 0
    return chosen


@cache
def _subsets(count: int) -> tuple[Floats, Floats]:
    """A 0/1 row for every subset of two or more, and the size of each."""
    rows = (np.arange(2**count)[:, None] >> np.arange(count) & 1).astype(np.float32)
    rows = rows[rows.sum(axis=1) > 1]
    return rows, rows.sum(axis=1)
