"""Choosing a short, varied list from the bundles that orders back."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from goeswith.data import Slot, options_in, shape_of
from goeswith.discovery.appraisal import Appraisal, Appraiser
from goeswith.discovery.candidates import Candidate
from goeswith.discovery.coverage import Coverage
from goeswith.discovery.settings import Settings
from goeswith.discovery.shortlist import Shortlist

# A bundle that shares a product and more than this share of its orders with another is its fringe.
SAME_ORDERS = 0.7
# What an order still counts for when an earlier pick covers it.
COVERED = 0.1
# Staples are listed for their reach, so this share of it must be new.
STAPLE_ADDS = 0.25


def select(
    own: Sequence[tuple[Slot[int], ...]],
    candidates: Sequence[Candidate],
    appraiser: Appraiser,
    coverage: Coverage,
    shortlist: Shortlist,
    top: int,
    settings: Settings,
) -> list[tuple[Slot[int], ...]]:
    """The owner's bundles, and then greedy weighted coverage of recent orders beyond chance.

    Worth seldom rises, so it is redone lazily, and only a candidate that could be next is tested.
    """
    chosen = list(own)
    for slots in own:
        shortlist.add(slots)
        coverage.cover(coverage.orders(slots))
    appraise, covering = cache(appraiser.appraise), cache(coverage.orders)

    @cache
    def appeal(candidate: Candidate) -> float:
        return appraiser.appeal(candidate) if shortlist.admits(candidate.slots) else 0

    def estimates(candidate: Candidate) -> Iterator[float]:
        """Its worth, ever more exactly and slowly; 0 if it is ruled out."""
        yield candidate.promise * appeal(candidate)
        in_all = candidate.promise if shape_of(candidate.slots) == "fixed" else None
        gain = coverage.gain(covering(candidate.slots), in_all)
        yield _reach(gain, candidate) * appeal(candidate)
        one = appraise(candidate) if shortlist.admits(candidate.slots) else None
        if one and shortlist.admits(one.slots):
            gain = coverage.gain(covering(one.slots), in_all)
            adds = not one.staple or gain >= STAPLE_ADDS * candidate.promise
            yield _reach(gain, candidate) * one.scale * adds
        else:
            yield 0

    queue = [(-c.promise * appraiser.bound(c), n) for n, c in enumerate(candidates)]
    heapq.heapify(queue)
    chosen_with: defaultdict[int, set[Appraisal]] = defaultdict(set)
    picks = 0
    while queue and len(chosen) < top:
        _, number = heapq.heappop(queue)
        variety = settings.another_pick ** (picks * (shape_of(candidates[number].slots) == "pick"))
        worths = (worth * variety for worth in estimates(candidates[number]))
        behind = next((w for w in worths if not w or (queue and (-w, number) > queue[0])), None)
        if behind:
            heapq.heappush(queue, (-behind, number))
        elif behind is None and (one := appraise(candidates[number])):
            near = {other for item in options_in(one.slots) for other in chosen_with[item]}
            if all(np.isin(one.orders, other.orders).mean() <= SAME_ORDERS for other in near):
                chosen.append(one.slots)
                picks += shape_of(one.slots) == "pick"
                shortlist.add(one.slots)
                coverage.cover(covering(one.slots))
                for item in options_in(one.slots):
                    chosen_with[item].add(one)
    return chosen


def _reach(gain: float, candidate: Candidate) -> float:
    return (1 - COVERED) * max(gain, 0) + COVERED * candidate.promise
