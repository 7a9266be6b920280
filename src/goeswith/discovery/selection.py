"""Choosing a short, varied list from the sets that orders back."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from goeswith.data import Floats
from goeswith.discovery.candidates import Candidate
from goeswith.discovery.settings import Settings
from goeswith.discovery.shortlist import Shortlist
from goeswith.signals.cooccurrence import Cooccurrence

# A set that shares a product and more than this share of its orders with a bundle is its fringe.
SAME_ORDERS = 0.7
# A product's trend is drawn towards flat as if it had this many more orders.
TREND_PRIOR = 3


def select(
    candidates: Sequence[Candidate],
    counted: Cooccurrence,
    boost: Floats,
    appeal_of: Callable[[Candidate], float],
    shortlist: Shortlist,
    top: int,
    settings: Settings,
) -> list[Candidate]:
    """Greedy weighted coverage of recent orders. Worth only falls, so it is redone lazily.

    `boost` is for each product. `appeal_of` is at most 1, and 0 rules a set out.
    """
    uncovered = counted.weights.astype(float)
    scales = _scales(candidates, counted, boost, settings)
    appeal = cache(appeal_of)
    queue = [(-uncovered[c.orders].sum() * scales[n], n) for n, c in enumerate(candidates)]
    heapq.heapify(queue)
    chosen: list[tuple[float, Candidate]] = []
    chosen_with: defaultdict[int, list[Candidate]] = defaultdict(list)
    while queue and len(chosen) < top:
        _, number = heapq.heappop(queue)
        candidate = candidates[number]
        members = candidate.items.tolist()
        if not shortlist.admits(members):
            continue
        worth = uncovered[candidate.orders].sum() * scales[number]
        # Titles are slow to judge, so they are read only for a set that could still be next.
        if not queue or (-worth, number) < queue[0]:
            if not appeal(candidate):
                continue
            worth *= appeal(candidate)
        if queue and (-worth, number) > queue[0]:
            heapq.heappush(queue, (-worth, number))
            continue
        overlapping = (other.orders for item in members for other in chosen_with[item])
        if any(np.isin(candidate.orders, theirs).mean() > SAME_ORDERS for theirs in overlapping):
            continue
        # Being on the previous list keeps a bundle there, but does not move it up.
        chosen.append((worth / (settings.incumbent if candidate.incumbent else 1), candidate))
        for item in members:
            chosen_with[item].append(candidate)
        shortlist.add(members)
        uncovered[candidate.orders] = 0
    return [candidate for _, candidate in sorted(chosen, key=lambda pick: -pick[0])]


def _scales(
    candidates: Sequence[Candidate], counted: Cooccurrence, boost: Floats, settings: Settings
) -> list[float]:
    """What one order is worth to each set."""
    outlooks, boosts = (_trends(counted) ** settings.trend_power).tolist(), boost.tolist()
    scales = []
    for candidate in candidates:
        items, customers = candidate.items.tolist(), len(candidate.orders)
        scale = candidate.excess * customers / (customers + settings.shrinkage)
        scale *= settings.size_gain ** (len(items) - 2)
        scale *= min(outlooks[item] for item in items) * max(boosts[item] for item in items)
        scales.append(scale * (settings.incumbent if candidate.incumbent else 1))
    return scales


def _trends(counted: Cooccurrence) -> Floats:
    """Each product's share of the very latest sales, over its share of recent ones."""
    recent, latest = counted.by_item @ counted.recency, counted.by_item @ counted.recency**2
    steady = recent * latest.sum() / max(recent.sum(), 1e-9)
    return (latest + TREND_PRIOR) / (steady + TREND_PRIOR)
