"""The shop-wide search: from orders and rules to a list of product sets."""

from collections.abc import Callable

import numpy as np

from goeswith.data import Indices
from goeswith.discovery.candidates import find_candidates
from goeswith.discovery.kinds import kind_of, sorts_in
from goeswith.discovery.sample import Sample
from goeswith.discovery.scope import Scope
from goeswith.discovery.selection import Appeal, select
from goeswith.discovery.shortlist import Shortlist
from goeswith.signals import Signals, TitleSignals

SEEDS_PER_BUNDLE = 30
FEWEST_SEEDS = 1500
FEATURED_BOOST = 5.0
# Owners can see collections for themselves; a set that is partly each kind is harder to sell.
COLLECTION_APPEAL = 0.42
MIXED_APPEAL = 0.25
INCOHERENT_APPEAL = 0.15


def search(
    scope: Scope,
    titles: TitleSignals,
    coherence: Callable[[Indices], float],
    shortlist: Shortlist,
    top: int,
) -> list[Indices]:
    """Up to `top` sets that orders back: complements first, the best of each kind first."""
    sample = Sample.of(scope.orders)
    boost = np.where(scope.featured, FEATURED_BOOST, 1.0)
    seeds = max(FEWEST_SEEDS, SEEDS_PER_BUNDLE * top)
    candidates = find_candidates(sample, scope.allowed, boost, seeds, scope.rules.max_size)

    def appeal_of(items: Indices, tight: bool) -> Appeal:
        sorts = sorts_in(items, titles)
        factor = float(scope.fits(items))
        if kind_of(sorts) == "collection":
            factor *= COLLECTION_APPEAL
        if not tight:  # titles don't break up what shoppers keep whole
            factor *= INCOHERENT_APPEAL + (1 - INCOHERENT_APPEAL) * coherence(items) ** 2
            factor *= MIXED_APPEAL if 1 < len(sorts) < len(items) else 1
        return Appeal(factor, frozenset(filter(None, (titles.parsed(i).head for i in items))))

    chosen = select(candidates, sample, boost, appeal_of, shortlist, top)
    return sorted(chosen, key=lambda items: kind_of(sorts_in(items, titles)) == "collection")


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
