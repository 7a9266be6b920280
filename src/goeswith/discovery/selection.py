"""Choosing a short, varied list from the bundles that orders back."""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np

from goeswith.data import Slot, options_in
from goeswith.discovery.appraisal import Appraisal, Appraiser
from goeswith.discovery.candidates import Candidate
from goeswith.discovery.coverage import Coverage
from goeswith.discovery.shortlist import Shortlist

# A bundle that shares a product and more than this share of its orders with another is its fringe.
SAME_ORDERS = 0.7
# What an order still counts for when an earlier pick covers it.
COVERED = 0.1


def select(
    own: Sequence[tuple[Slot[int], ...]],
    candidates: Sequence[Candidate],
    appraiser: Appraiser,
    coverage: Coverage,
    shortlist: Shortlist,
    top: int,
) -> list[tuple[Slot[int], ...]]:
    """The owner's bundles, and then greedy weighted coverage of recent orders beyond chance.

    Worth seldom rises, so it is redone lazily, and only a candidate that could be next is tested.
    """
    chosen = list(own)
    for slots in own:
        shortlist.add(slots)
        coverage.cover(coverage.orders(slots))
    queue = [(-c.promise * appraiser.bound(c), n) for n, c in enumerate(candidates)]
    heapq.heapify(queue)

    @cache
    def appraised(number: int) -> Appraisal | None:
        candidate = candidates[number]
        return appraiser.appraise(candidate) if shortlist.admits(candidate.slots) else None

    covering = cache(coverage.orders)
    chosen_with: defaultdict[int, set[Appraisal]] = defaultdict(set)
    while queue and len(chosen) < top:
        _, number = heapq.heappop(queue)
        if not (one := appraised(number)) or not shortlist.admits(one.slots):
            continue
        gain = coverage.gain(covering(one.slots))
        if gain < 0 and one.staple:
            continue
        worth = ((1 - COVERED) * max(gain, 0) + COVERED * candidates[number].promise) * one.scale
        if queue and (-worth, number) > queue[0]:
            heapq.heappush(queue, (-worth, number))
            continue
        near = {other for item in options_in(one.slots) for other in chosen_with[item]}
        if any(np.isin(one.orders, other.orders).mean() > SAME_ORDERS for other in near):
            continue
        chosen.append(one.slots)
        for item in options_in(one.slots):
            chosen_with[item].add(one)
        shortlist.add(one.slots)
        coverage.cover(covering(one.slots))
    return chosen
