"""The shop-wide search: from orders and rules to a list of product sets."""

from collections.abc import Callable

import numpy as np

from goeswith.data import Catalogue, Indices, InputError, Mask
from goeswith.discovery.candidates import find_candidates
from goeswith.discovery.kinds import kind_of, sorts_in
from goeswith.discovery.rules import Rules
from goeswith.discovery.sample import Sample
from goeswith.discovery.selection import Appeal, select
from goeswith.discovery.shortlist import Shortlist
from goeswith.signals import OrderSignals, Signals

SEEDS_PER_BUNDLE = 30
FEWEST_SEEDS = 1500
FEATURED_BOOST = 5.0
# Owners can see collections for themselves; a set that is partly each kind is harder to sell.
COLLECTION_APPEAL = 0.55
MIXED_APPEAL = 0.5
INCOHERENT_APPEAL = 0.2


def on_sale(catalogue: Catalogue, orders: OrderSignals) -> Mask:
    """Available, and either still selling or known to be in stock."""
    return catalogue.available & (orders.still_selling | (catalogue.stock > 0))


def in_season(orders: OrderSignals, rules: Rules) -> OrderSignals:
    if not rules.season:
        return orders
    if orders.orders.times is None:
        raise InputError("The rules set a season, but the orders have no dates.")
    months = orders.orders.times.astype("datetime64[M]").astype(int) % 12 + 1
    return OrderSignals(orders.orders.take(np.flatnonzero(np.isin(months, rules.months))))


def search(
    signals: Signals,
    coherence: Callable[[Indices], float],
    rules: Rules,
    shortlist: Shortlist,
    top: int,
) -> list[Indices]:
    """Up to `top` sets that orders back: complements first, the best of each kind first."""
    catalogue, titles = signals.shop.catalogue, signals.titles
    orders = in_season(signals.orders, rules)
    sample = Sample.of(orders)
    allowed = on_sale(catalogue, orders) & rules.allowed(catalogue)
    boost = np.where(rules.featured(catalogue), FEATURED_BOOST, 1.0)
    seeds = max(FEWEST_SEEDS, SEEDS_PER_BUNDLE * top)
    candidates = find_candidates(sample, allowed, boost, seeds, rules.max_size)

    def appeal_of(items: Indices, tight: bool) -> Appeal:
        sorts = sorts_in(items, titles)
        factor = float(rules.fits(items, catalogue))
        if kind_of(sorts) == "collection":
            factor *= COLLECTION_APPEAL
        if not tight or len(items) == 2:  # titles don't break up what shoppers keep whole
            factor *= INCOHERENT_APPEAL + (1 - INCOHERENT_APPEAL) * coherence(items)
            factor *= MIXED_APPEAL if 1 < len(sorts) < len(items) else 1
        return Appeal(factor, frozenset(filter(None, (titles.parsed(i).head for i in items))))

    chosen = select(candidates, sample.weights, boost, appeal_of, shortlist, top)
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
