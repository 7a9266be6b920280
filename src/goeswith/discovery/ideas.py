"""Sets that the catalogue suggests, but that orders do not back yet."""

from collections.abc import Callable, Iterator
from itertools import chain, islice

import numpy as np

from goeswith.data import Indices, row_of
from goeswith.discovery.evidence import Ledger
from goeswith.discovery.kinds import kind_of_items
from goeswith.discovery.kits import kits
from goeswith.discovery.scope import Scope
from goeswith.discovery.shortlist import Shortlist
from goeswith.signals import Signals
from goeswith.signals.types import UNKNOWN

TRIES_PER_IDEA = 4
# With one order to vouch for an idea, its products must show a shared use or range.
MIN_COHERENCE = 0.7
# A product or set in this many orders has had its chance to show what it is worth.
WELL_TRIED = 30
SMALL_ORDER = 5
IDEAS_PER_COLLECTION = 5


def find_ideas(
    signals: Signals,
    scope: Scope,
    coherence: Callable[[Indices], float],
    ledger: Ledger,
    shortlist: Shortlist,
    top: int,
) -> list[Indices]:
    """Kits around little-tried products, then small orders of them that make sense as they are."""
    counts, prices = scope.orders.counts, np.nan_to_num(scope.catalogue.prices)
    by_promise = np.lexsort((-prices, -counts, counts >= WELL_TRIED, ~scope.featured))
    mains = by_promise[(scope.allowed & (signals.types.numbers != UNKNOWN))[by_promise]]
    bought = (s for s in _small_orders(scope, mains, top) if coherence(s) >= MIN_COHERENCE)
    found: list[Indices] = []
    collections, shown = 0, set[frozenset[str]]()
    for items in chain(kits(signals, scope, shortlist, mains), bought):
        is_collection = kind_of_items(items, signals.types) == "collection"
        looks = frozenset(scope.catalogue.titles[i] or signals.types.label(i) for i in items)
        if (
            (not is_collection or IDEAS_PER_COLLECTION * (collections + 1) <= len(found) + 1)
            and shortlist.admits(items.tolist())
            and len(looks) == len(items)
            and looks not in shown
            and len(scope.orders.holding(items)) < WELL_TRIED
            and not ledger.backs(items)
        ):
            shortlist.add(items.tolist())
            found.append(items)
            shown.add(looks)
            collections += is_collection
        if len(found) >= top:
            break
    return found


def why_no_ideas(signals: Signals) -> str:
    """One sentence for a shop that got none."""
    types, catalogue = signals.types, signals.shop.catalogue
    groups = set(types.groups[catalogue.available].tolist()) - {UNKNOWN}
    if not groups:
        return "There are no ideas, because no product on sale has a title or a type."
    if len(groups) == 1:
        return (
            "There are no ideas, because a kit mixes types, and every product on sale is of one: "
            f"{types.group_labels[groups.pop()]}."
        )
    return (
        "There are no ideas, because no product has a cheaper one of another type that the "
        "catalogue shows to suit it and that the rules allow."
    )


def _small_orders(scope: Scope, products: Indices, top: int) -> Iterator[Indices]:
    sold = products[scope.orders.counts[products] > 0]
    for product in islice(sold.tolist(), top * TRIES_PER_IDEA):
        for order in scope.orders.holding([product])[-2:]:
            items = row_of(scope.orders.orders.baskets, order)
            if 1 < len(items) <= SMALL_ORDER and scope.allowed[items].all() and scope.fits(items):
                yield items
