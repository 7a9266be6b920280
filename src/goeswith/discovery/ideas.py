"""Sets that titles suggest, but that orders do not back yet."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import numpy as np

from goeswith.completion import BlendedCompleter
from goeswith.data import Indices, Query, row_of
from goeswith.detection import Detected, Detector
from goeswith.discovery.evidence import Ledger
from goeswith.discovery.scope import Scope
from goeswith.discovery.shortlist import Shortlist

TRIES_PER_IDEA = 4
# Half as many again are gathered, so that the weakest can be dropped.
GATHERED = 1.5
GROWN_SIZE = 4
# With no orders to vouch for an idea, its titles must show a shared use or range.
MIN_COHERENCE = 0.7
# A product or set in this many orders has had its chance to show what it is worth.
WELL_TRIED = 30
SMALL_ORDER = 10


def suggest_sets(
    scope: Scope, completer: BlendedCompleter, detector: Detector, shortlist: Shortlist, top: int
) -> Iterator[Detected]:
    """Completion grows carts around little-tried products, and detection keeps what belongs."""
    counts = scope.orders.counts
    titled = scope.allowed & np.array([bool(title) for title in scope.catalogue.titles], bool)
    by_promise = np.lexsort((-counts, counts >= WELL_TRIED, ~scope.featured))
    starts = (item for item in by_promise[titled[by_promise]].tolist() if not shortlist.uses[item])
    size, candidates = max(GROWN_SIZE, scope.rules.min_size), np.flatnonzero(titled)
    for start in islice(starts, top * TRIES_PER_IDEA):
        yield from detector.detect(completer.grow(Query(items=np.array([start])), size, candidates))
        for order in scope.orders.holding([start])[-1:]:
            items = row_of(scope.orders.orders.baskets, order)
            if len(items) <= SMALL_ORDER:
                yield from detector.detect(items[titled[items]])


def choose_ideas(
    suggested: Iterable[Detected],
    scope: Scope,
    coherence: Callable[[Indices], float],
    ledger: Ledger,
    shortlist: Shortlist,
    top: int,
) -> list[Indices]:
    scored: list[tuple[float, Indices]] = []
    for found in suggested:
        items = np.array(found.items)
        if (
            scope.fits(items)
            and shortlist.admits(found.items)
            and len(set(map(scope.catalogue.label, found.items))) == len(items)
            and (clear := coherence(items)) >= MIN_COHERENCE
            and len(scope.orders.holding(items)) < WELL_TRIED
            and not ledger.backs(items)
        ):
            shortlist.add(found.items)
            scored.append((found.confidence * clear, items))
        if len(scored) >= GATHERED * top:
            break
    return [items for _, items in sorted(scored, key=lambda idea: -idea[0])[:top]]
