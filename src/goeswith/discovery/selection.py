"""Choosing a short, varied list from the sets that orders back."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from goeswith.data import Floats, Indices, row_of
from goeswith.discovery.candidates import Candidates
from goeswith.discovery.sample import Sample
from goeswith.discovery.shortlist import Shortlist

# By size. A set beats its own subset when it keeps about 70% of that subset's orders.
SIZE_WORTH = {2: 1.0, 3: 1.4, 4: 2.0, 5: 2.9}
# For each product beyond a pair, so that a set that shoppers keep whole is listed whole.
TIGHT_GAIN = 1.25
# The best of many rare sets is partly luck: a set with this many voices counts for half.
DOUBT = 25
# What an order still counts for once a chosen bundle covers it.
COVERED_WEIGHT = 0.3
# What a bundle still counts for after each earlier one with its theme, or with one of its products.
REPEATED_THEME = 0.85
REPEATED_PRODUCT = 0.7
# What a pair still counts for once the list is all pairs, so that it gets fuller sets as well.
REPEATED_PAIRS = 0.45
# A set that shares a product and more than this share of its orders with a bundle is its fringe.
SAME_ORDERS = 0.7


@dataclass(frozen=True)
class Appeal:
    """What titles and rules make of a set, whatever its sales."""

    factor: float  # 0 rules it out; 1 is the best
    theme: frozenset[str]  # the sorts of thing in it


def select(
    candidates: list[Candidates],
    sample: Sample,
    boost: Floats,
    appeal_of: Callable[[Indices, bool], Appeal],
    shortlist: Shortlist,
    top: int,
) -> list[Indices]:
    """Pick greedily for recent orders not yet covered. Worth only falls, so it is redone lazily."""
    weights = sample.weights.copy()
    sets = [items for level in candidates for items in level.items]
    votes = [row_of(level.votes, row) for level in candidates for row in range(len(level.items))]
    tight = [one for level in candidates for one in level.tight.tolist()]
    scales = [scale for level in candidates for scale in _scales(level, sample, boost).tolist()]

    def ceiling(number: int) -> float:
        return weights[votes[number]].sum() * scales[number]

    queue = [(-ceiling(number), number) for number in range(len(sets))]
    heapq.heapify(queue)
    appeals: dict[int, Appeal] = {}
    themes: Counter[frozenset[str]] = Counter()
    chosen: list[Indices] = []
    chosen_with: defaultdict[int, list[int]] = defaultdict(list)
    pairs = 0
    while queue and len(chosen) < top:
        _, number = heapq.heappop(queue)
        members = sets[number].tolist()
        if not shortlist.admits(members):
            continue
        if number not in appeals:
            appeals[number] = appeal_of(sets[number], tight[number])
        appeal = appeals[number]
        if not appeal.factor:
            continue
        worth = ceiling(number) * appeal.factor * REPEATED_THEME ** themes[appeal.theme]
        worth *= REPEATED_PRODUCT ** np.count_nonzero([shortlist.uses[item] for item in members])
        worth *= REPEATED_PAIRS ** (pairs / top) if len(members) == 2 else 1
        if queue and (-worth, number) > queue[0]:
            heapq.heappush(queue, (-worth, number))
            continue
        neighbours = (votes[other] for item in members for other in chosen_with[item])
        if any(np.isin(votes[number], theirs).mean() > SAME_ORDERS for theirs in neighbours):
            continue
        chosen.append(sets[number])
        for item in members:
            chosen_with[item].append(number)
        shortlist.add(members)
        pairs += len(members) == 2
        themes[appeal.theme] += bool(appeal.theme)
        weights[votes[number]] *= COVERED_WEIGHT
    return chosen


def _scales(level: Candidates, sample: Sample, boost: Floats) -> Floats:
    voices = np.diff(level.votes.indptr)
    trust = level.excess * voices / (voices + DOUBT)
    # A set sells no better than its weakest product, whose trend is taken to go on.
    outlook = sample.trends[level.items].min(axis=1) ** 2
    size = level.items.shape[1]
    worth = SIZE_WORTH[size] * np.where(level.tight, TIGHT_GAIN ** (size - 2), 1)
    return trust * outlook * worth * boost[level.items].max(axis=1)
