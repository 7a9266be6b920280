"""The shop-wide search: from orders and rules to a list of product sets."""

from collections.abc import Callable, Iterable

import numpy as np

from goeswith.data import Indices, Slot, Slots, as_slots, filling
from goeswith.discovery.candidates import Candidate, find_candidates, retest
from goeswith.discovery.kinds import kind_of_items
from goeswith.discovery.scope import Scope
from goeswith.discovery.selection import select
from goeswith.discovery.settings import DEFAULTS, Settings
from goeswith.discovery.shortlist import Shortlist
from goeswith.signals import Signals
from goeswith.signals.types import ProductTypes

SEEDS_PER_BUNDLE = 15
FEWEST_SEEDS = 750


def search(
    scope: Scope,
    types: ProductTypes,
    coherence: Callable[[Indices], float],
    shortlist: Shortlist,
    top: int,
    incumbents: Iterable[Slots] = (),
    settings: Settings = DEFAULTS,
) -> list[tuple[Slot[int], ...]]:
    """Up to `top` sets that orders back: complements first, the best of each kind first.

    `incumbents` are the previous list's sets. Each stays while the orders back it and the rules
    allow it, unless a clearly better one displaces it.
    """
    counted = scope.orders.cooccurrence
    boost = np.where(scope.featured, settings.featured, 1.0)
    seeds = max(FEWEST_SEEDS, SEEDS_PER_BUNDLE * top)
    listed = (np.unique(np.array(filling(as_slots(one)), int)) for one in incumbents)
    candidates = retest(counted, (s for s in listed if len(s) > 1 and scope.allowed[s].all()))
    candidates += find_candidates(counted, scope.allowed, boost, seeds, scope.rules.max_size)

    def is_collection(candidate: Candidate) -> bool:
        return kind_of_items(candidate.items, types) == "collection"

    def appeal_of(candidate: Candidate) -> float:
        if not scope.fits(candidate.items):
            return 0
        clarity = 1 if candidate.tight else coherence(candidate.items) ** 2
        appeal = settings.incoherent + (1 - settings.incoherent) * clarity
        return appeal * (settings.collection if is_collection(candidate) else 1)

    chosen = select(candidates, counted, boost, appeal_of, shortlist, top, settings)
    return [as_slots(candidate.items) for candidate in sorted(chosen, key=is_collection)]


def why_short(signals: Signals, found: int, top: int) -> str:
    """One sentence on why a list has fewer bundles than were asked for; empty if it hasn't."""
    sizes = signals.shop.orders.sizes
    if found >= top:
        return ""
    if found:
        return f"The list ends at {found}: no other set of products has enough orders behind it."
    if not len(sizes):
        return "No bundles were found, because there are no orders to back any."
    if sizes.max() < 2:
        return "No bundles were found, because every order holds only one product."
    return (
        f"No bundles were found: in these {len(sizes):,} orders, no products on sale are bought "
        "together by enough customers to rule out chance."
    )
