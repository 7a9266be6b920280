"""Lessons from a shop's own bundle orders: hide some, and ask for them back."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace

import numpy as np

from goeswith.data import GUEST, BundleOrders, Floats, Indices, Sparse, row_of
from goeswith.ranking.audience import FROM_SALES, Audience
from goeswith.ranking.evidence import Clues, ShopEvidence, picked
from goeswith.ranking.links import in_parts, refilled, rows_of, whole
from goeswith.ranking.network import Lessons
from goeswith.signals import OrderSignals

FEWEST_PURCHASES = 400
FOLDS = 5
ENOUGH_LISTS = 10_000
WANTED, RIVALS = 4, 96


def has_lessons(evidence: ShopEvidence) -> bool:
    """Whether enough bundles were sold to customers who bought something else as well."""
    if not len(evidence.shop.bundle_orders):
        return False
    bought = np.diff(evidence.purchases.indptr)
    only = np.flatnonzero(bought == 1)
    histories = evidence.histories(only)
    others = np.diff(histories.products.indptr) > histories.bought @ evidence.sizes
    return bool(bought[bought > 1].sum() + others.sum() >= FEWEST_PURCHASES)


def draw_lessons(evidence: ShopEvidence, rng: np.random.Generator) -> Lessons:
    clues, wanted, offsets = zip(*_lists(evidence, rng), strict=True)
    names = list(clues[0])
    tables = [np.stack(list(part.values()), axis=-1, dtype=np.float32) for part in clues]
    from_sales = np.isin(names, FROM_SALES).astype(np.float32)
    return Lessons(
        names, np.concatenate(tables), np.concatenate(wanted), np.concatenate(offsets), from_sales
    )


def _lists(
    evidence: ShopEvidence, rng: np.random.Generator
) -> Iterator[tuple[Clues, Floats, Floats]]:
    bought = evidence.purchases.sign()
    folds = rng.integers(FOLDS, size=bought.nnz)
    # A bundle that never sold may never have been on offer, so it is nobody's rival.
    chances = np.sign(evidence.buyers) + evidence.buyers.astype(float) ** 0.6
    chances /= chances.sum()
    room = ENOUGH_LISTS
    for fold in range(FOLDS):
        hidden = refilled(bought, folds == fold)
        earlier = _without(evidence, hidden)
        audience = Audience(earlier)
        customers = rng.permutation(np.flatnonzero(np.diff(hidden.indptr)))
        customers = customers[earlier.has_history[customers]][:room]
        for part in in_parts(customers, len(chances)):
            bundles, wanted, offsets = _draw(part, hidden, bought, chances, rng)
            clues = audience.of_customers(earlier.histories(part))
            cells = (np.arange(len(part))[:, None], bundles)
            yield picked(clues, (len(part), len(chances)), cells), wanted, offsets
        room -= len(customers)
        if not room:
            return


def _draw(
    customers: Indices, hidden: Sparse, bought: Sparse, chances: Floats, rng: np.random.Generator
) -> tuple[Indices, Floats, Floats]:
    """For each customer, a few hidden purchases and then rivals, the popular more often."""
    bundles = rng.choice(len(chances), (len(customers), WANTED + RIVALS), p=chances)
    offsets = -np.log(RIVALS * chances[bundles]).astype(np.float32)
    offsets[np.take_along_axis(bought[customers].toarray(), bundles, 1) > 0] = -np.inf
    wanted = np.zeros(bundles.shape, np.float32)
    for row, customer in enumerate(customers):
        taken = rng.permutation(row_of(hidden, customer))[:WANTED]
        places = (row, slice(len(taken)))
        bundles[places], wanted[places], offsets[places] = taken, 1, 0
    return bundles, wanted, offsets


def _without(evidence: ShopEvidence, hidden: Sparse) -> ShopEvidence:
    """The evidence as it would be had these purchases not been made."""
    shop, members = evidence.shop, evidence.members
    sold, orders = shop.bundle_orders, shop.orders
    kept = hidden[sold.customers, sold.bundles] == 0
    # Where a purchase also shows as order lines, they would give it away.
    ordered = (evidence.orders_by_customer @ orders.baskets).sorted_indices()
    traces = ((hidden * whole(ordered, members)) @ members).sign()
    traces -= traces * ((evidence.purchases.sign() - hidden) @ members).sign()
    owners = orders.customers[rows_of(orders.baskets)]
    stays = np.ones(len(owners), bool)
    if (known := owners != GUEST).any():
        stays[known] = traces[owners[known], orders.baskets.indices[known]] == 0
    signals = copy(evidence.signals)
    signals.shop = replace(
        shop,
        orders=replace(orders, baskets=refilled(orders.baskets, stays), revenue=None),
        bundle_orders=BundleOrders(sold.customers[kept], sold.bundles[kept]),
    )
    signals.orders = OrderSignals(signals.shop.orders)
    return ShopEvidence(signals)
