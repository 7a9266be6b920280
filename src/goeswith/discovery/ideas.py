"""Sets that titles suggest, but that orders do not back yet."""

from collections.abc import Callable, Iterator

import numpy as np

from goeswith.completion import BlendedCompleter
from goeswith.data import Indices, Mask, Query, row_of
from goeswith.detection import Detector
from goeswith.discovery.evidence import Ledger
from goeswith.discovery.rules import Rules
from goeswith.discovery.search import in_season, on_sale
from goeswith.discovery.shortlist import Shortlist
from goeswith.signals import Signals

TRIES_PER_IDEA = 3
GROWN_SIZE = 4
# With no orders to vouch for an idea, its titles must show a shared use or range.
MIN_COHERENCE = 0.55
# A product in this many orders has had its chance to show what it goes with.
WELL_TRIED = 30
SMALL_ORDER = 10


def find_ideas(
    signals: Signals,
    detector: Detector,
    completer: BlendedCompleter,
    coherence: Callable[[Indices], float],
    ledger: Ledger,
    rules: Rules,
    shortlist: Shortlist,
    top: int,
) -> list[Indices]:
    """Completion proposes sets around little-tried products, and detection keeps what belongs."""
    catalogue = signals.shop.catalogue
    allowed = on_sale(catalogue, in_season(signals.orders, rules)) & rules.allowed(catalogue)
    allowed &= signals.titles.titled
    scored: list[tuple[float, Indices]] = []
    starts = _starts(signals, allowed, rules.featured(catalogue))
    unused = (start for start in starts if not shortlist.uses[start])
    for _, start in zip(range(top * TRIES_PER_IDEA), unused, strict=False):
        for cart in _carts(start, signals, completer, allowed, max(GROWN_SIZE, rules.min_size)):
            for found in detector.detect(cart):
                items = np.array(found.items)
                if (
                    rules.fits(items, catalogue)
                    and shortlist.admits(found.items)
                    and coherence(items) >= MIN_COHERENCE
                    and not ledger.backs(items)
                ):
                    shortlist.add(found.items)
                    scored.append((found.confidence * coherence(items), items))
        if len(scored) >= 1.5 * top:
            break
    return [items for _, items in sorted(scored, key=lambda idea: -idea[0])[:top]]


def _starts(signals: Signals, allowed: Mask, featured: Mask) -> list[int]:
    counts = signals.orders.counts
    order = np.lexsort((-counts, counts >= WELL_TRIED, ~featured))
    return order[allowed[order]].tolist()


def _carts(
    start: int, signals: Signals, completer: BlendedCompleter, allowed: Mask, size: int
) -> Iterator[Indices]:
    """The product grown into a set, then its latest small order."""
    yield completer.grow(Query(items=np.array([start])), size, np.flatnonzero(allowed))
    for order in signals.orders.holding([start])[::-1][:WELL_TRIED]:
        items = row_of(signals.shop.orders.baskets, order)
        if 2 <= len(items) <= SMALL_ORDER:
            yield items[allowed[items]]
            return
