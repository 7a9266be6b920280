"""From the odds of a cart's pairs to its bundles: candidates, their features, and the choice."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from goeswith.data import Floats, Indices, Mask
from goeswith.learning import Settings

# Every subset of this many products can be tried. It is also the largest bundle.
PART_SIZE = 10
BASE_LOGIT = -3.0  # of a candidate being a bundle, which the trees add to
FEATURES = (
    *("size", "cart_size", "left_out", "fit", "fit_gap", "fit_share", "rank"),
    *("inside", "across", "cohesion", "leak"),
    *("weakest_mean", "weakest_best", "weakest_worst", "strongest_pair"),
    *("outsider_mean", "outsider_best", "outsider_worst", "outsider_pair", "cart_max", "cart_mean"),
)


class Candidates(NamedTuple):
    members: Mask  # candidates by products
    table: Floats  # `FEATURES` by candidates


def candidates_in(likely: Floats, settings: Settings) -> Iterator[Candidates]:
    """The candidates in each part of a cart, given the probability of each of its pairs."""
    for part in _parts(likely):
        found = _candidates(likely[part][:, part], settings.subsets)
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

    branches = [to_tree(linkage(1 - likely[np.triu_indices(count, 1)], "average"))]
    while branches:
        branch = branches.pop()
        if branch.count > PART_SIZE:
            branches += [branch.left, branch.right]
        elif branch.count > 1:
            yield np.sort(branch.pre_order())


def _candidates(likely: Floats, most: int) -> Candidates:
    """The subsets that agree best with the probabilities of the pairs, and what sets them apart."""
    count = len(likely)
    subsets, sizes = _subsets(count)
    # How likely it is that every pair within a subset holds, and that none across its edge does.
    inside = np.vecdot(subsets @ np.log(likely + np.eye(count, dtype=np.float32)), subsets) / 2
    across = np.vecdot(subsets @ np.log1p(-likely), 1 - subsets)
    fit = (inside + across) / np.sqrt(sizes * (sizes - 1) / 2 + sizes * (count - sizes))
    best = np.argsort(-fit, kind="stable")[:most]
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
    features = (
        *(sizes, count * same, count - sizes, fit, fit - fit[0], shares, np.arange(len(best))),
        *(inside[best] / sizes, across[best] / sizes, cohesion, leak),
        *np.where(members, [pull, closest, farthest], 1).min(axis=2),
        (closest * subsets).max(axis=1),
        *np.where(members, 0, [pull, closest, farthest, outside]).max(axis=2),
        *(likely.max() * same, likely.sum() / (count * (count - 1)) * same),
    )
    return Candidates(members, np.array(features, np.float32))


def choose(found: Candidates, confidences: Floats, sales: float, settings: Settings) -> list[int]:
    """The likeliest candidates that share no product. `sales` are the orders of a mean product."""
    chosen: list[int] = []
    cohesion, strongest = (found.table[FEATURES.index(n)] for n in ("cohesion", "strongest_pair"))
    needed = np.interp(sales, settings.orders_a_product, settings.least_strongest_pair)
    left = confidences * (cohesion >= settings.least_cohesion) * (strongest >= needed)
    least = left.max() * settings.least_share_of_best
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
