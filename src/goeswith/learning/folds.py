"""The one fold builder: part of what a shop knows is hidden, for a method to learn to find it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from goeswith.data import GUEST, BundleOrders, Indices, Mask, Session, Sparse, row_of
from goeswith.data.arrays import contained, refilled, rows_of
from goeswith.signals import Signals

FOLDS = 5
LARGEST_LABEL = 30  # a longer list is a shelf, not a bundle


def labelled_sessions(signals: Signals) -> list[Session]:
    """The shop's sessions, and one for each bundle that was labelled in none."""
    shop = signals.shop
    placed = {bundle for session in shop.sessions for bundle in session.bundles}
    lone = (bundle for bundle in range(len(shop.bundles)) if bundle not in placed)
    made = (Session(tuple(row_of(shop.bundle_items, n).tolist()), (n,)) for n in lone)
    return [one for one in (*shop.sessions, *made) if 2 <= len(set(one.items)) <= LARGEST_LABEL]


def label_folds(signals: Signals) -> Iterator[tuple[Signals, list[Session]]]:
    """Each fold of the labelled sessions, with the shop as it would be without them."""
    shop, sessions = signals.shop, labelled_sessions(signals)
    # The order in which a session was labelled gives it away, so it leaves with the session.
    sources = [_smallest(signals, signals.orders.holding(one.items)) for one in sessions]
    fold_of = [(found[0] if len(found) else at) % FOLDS for at, found in enumerate(sources)]
    for fold in sorted(set(fold_of)):
        held = np.flatnonzero(np.equal(fold_of, fold))
        hidden = {bundle for at in held for bundle in sessions[at].bundles}
        lines = np.isin(rows_of(shop.orders.baskets), np.concatenate([sources[at] for at in held]))
        bundles = [bundle for at, bundle in enumerate(shop.bundles) if at not in hidden]
        rest = _without(signals, lines, bundles=bundles, bundle_orders=BundleOrders())
        yield rest, [sessions[at] for at in held]


def purchase_folds(
    signals: Signals, bought: Sparse, rng: np.random.Generator
) -> Iterator[tuple[Signals, Sparse]]:
    """Each fold of the purchases (customers by bundles), and the shop without them."""
    shop, fold_of = signals.shop, rng.integers(FOLDS, size=bought.nnz)
    members, sold, baskets = shop.bundle_items, shop.bundle_orders, shop.orders.baskets
    owners = shop.orders.customers[rows_of(baskets)]
    known = np.flatnonzero(owners != GUEST)
    ordered = signals.orders.by_customer @ baskets
    ordered.resize(bought.shape[0], baskets.shape[1])
    in_orders = bought * contained(ordered.sorted_indices(), members)
    for fold in range(FOLDS):
        hidden = refilled(bought, fold_of == fold)
        # Where a purchase also shows as order lines, they would give it away.
        traces = (hidden * in_orders @ members).sign()
        traces -= traces * ((bought - hidden) @ members).sign()
        lines = np.zeros(baskets.nnz, bool)
        if len(known):
            lines[known] = traces[owners[known], baskets.indices[known]] > 0
        kept = hidden[sold.customers, sold.bundles] == 0
        left = BundleOrders(sold.customers[kept], sold.bundles[kept])
        yield _without(signals, lines, bundle_orders=left), hidden


def _smallest(signals: Signals, orders: Indices) -> Indices:
    starts = signals.shop.orders.baskets.indptr
    return orders[np.argsort(starts[orders + 1] - starts[orders], kind="stable")[:1]]


def _without(signals: Signals, lines: Mask, **changes: Any) -> Signals:
    orders = signals.shop.orders
    left = replace(orders, baskets=refilled(orders.baskets, ~lines), revenue=None, quantities=None)
    left = left.take(np.flatnonzero(left.sizes))
    return signals.with_shop(replace(signals.shop, orders=left, sessions=(), **changes))
