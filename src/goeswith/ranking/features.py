"""What any shop's orders and titles say about a bundle, for a cart or a customer."""

from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy import sparse

from goeswith.data import GUEST, Floats, Indices, Mask, Sparse
from goeswith.data.arrays import contained, refilled, rows_of, strongest
from goeswith.signals import Signals
from goeswith.signals.cooccurrence import MIN_CUSTOMERS, MIN_LIFT, in_parts
from goeswith.text.tfidf import unit_rows

# Each broadcasts to shoppers by bundles.
Features: TypeAlias = dict[str, Floats]

REPEAT_SHARE = 0.05  # of a bundle's buyers, who came back for it
_SHRINKAGE = 5  # added to counts, so that a weight between rarities is small
_NEIGHBOURS = 300


class Histories(NamedTuple):
    """One row a customer."""

    ordered: Sparse  # products in their orders, weighed by how recently and how often
    bought: Sparse  # bundles, 0 or 1
    products: Sparse  # the products of both, each weighing at most 1


class BundleFeatures:
    """Each table is worked out when it is first needed."""

    def __init__(self, signals: Signals) -> None:
        self.signals, self.shop = signals, signals.shop
        self.members = self.shop.bundle_items
        self.sizes = np.maximum(np.diff(self.members.indptr), 1).astype(np.float32)

    def histories(self, customers: Indices) -> Histories:
        ordered = self._orders_by_customer[customers] @ self.shop.orders.baskets
        bought = self.purchases[customers].sign()
        products = ordered + bought @ self.members if len(self.shop.bundle_orders) else ordered
        return Histories(ordered, bought, refilled(products, -np.expm1(-2 * products.data)))

    @cached_property
    def of_bundles(self) -> Features:
        guests = (self.shop.orders.customers == GUEST).astype(np.float32) @ self.whole_orders
        recent = self._recency @ self.whole_orders
        return {"buyers": np.log1p(self.buyers + guests), "orders": np.log1p(recent)}

    def of_products(self, products: Sparse) -> Features:
        """For a cart, or for all that a customer has bought."""
        embedding = self.signals.pairs.embedding
        return {
            "share": np.sqrt((products @ self.signals.bundles_with).toarray() / self.sizes),
            "titles": unit_rows(products @ embedding) @ self._centroids.T,
        }

    def cooccurrence(self, products: Sparse) -> Floats:
        return np.sqrt(_mean_over(products, self.by_product))

    def of_customers(self, histories: Histories) -> Features:
        peers = np.sqrt(_mean_over(histories.bought, self.peers))
        return self.of_products(histories.products) | {"peers": peers}

    @cached_property
    def whole_orders(self) -> Sparse:
        """Orders by the bundles that they hold entirely."""
        return contained(self.shop.orders.baskets, self.members)

    @cached_property
    def purchases(self) -> Sparse:
        """Customers by bundles, counted. With no bundle orders, ordering the set is buying it."""
        sold = self.shop.bundle_orders
        if not len(sold):
            return self._orders_by_customer.sign() @ self.whole_orders
        pairs = (sold.customers.astype(np.int32), sold.bundles.astype(np.int32))
        shape = (len(self.shop.customers), len(self.sizes))
        return sparse.csr_array((np.ones(len(sold), np.float32), pairs), shape)

    @cached_property
    def has_history(self) -> Mask:
        """The customers who have bought anything."""
        lines = self._orders_by_customer @ self.shop.orders.sizes
        return lines + np.diff(self.purchases.indptr) > 0

    @cached_property
    def buyers(self) -> Floats:
        """The number of customers who bought each bundle."""
        return self.purchases.sign().sum(axis=0)

    @cached_property
    def bought_again(self) -> Mask:
        """The bundles that customers come back for: ink, but not printers."""
        repeaters, prior = (self.purchases > 1).sum(axis=0), 2 * _SHRINKAGE
        usual = repeaters.sum() / max(self.buyers.sum(), 1)
        return (repeaters + prior * usual) / (self.buyers + prior) >= REPEAT_SHARE

    @cached_property
    def item_weights(self) -> Sparse:
        """The bundles' products by all products: the cosine of the orders shared beyond chance."""
        pairs, items = self.signals.orders.cooccurrence, np.unique(self.members.indices)
        parts = in_parts(items, pairs.pair_work[items])
        found = [pairs.shared(part, fewest=MIN_CUSTOMERS) for part in parts]
        first = np.concatenate([part[one.row] for part, one in zip(parts, found, strict=True)])
        _, second, shared, _ = map(np.concatenate, zip(*found, strict=True))
        expected, sales = pairs.expected(first, second), pairs.counts + _SHRINKAGE
        excess = (shared - expected) * (shared >= MIN_LIFT * expected)
        cosines = (excess / np.sqrt(sales[first] * sales[second])).astype(np.float32)
        return strongest(
            sparse.csr_array((cosines, (first, second)), [len(sales)] * 2), _NEIGHBOURS
        )

    @cached_property
    def peers(self) -> Sparse:
        """Bundles by the other bundles that their buyers bought: the cosine of their buyers."""
        bought, scale = self.purchases.sign(), (self.buyers + _SHRINKAGE) ** -0.5
        by_bundle, blocks = sparse.csr_array(bought.T), []
        for part in in_parts(np.arange(len(scale)), by_bundle @ np.diff(bought.indptr)):
            shared = by_bundle[part] @ bought
            first, second = part[rows_of(shared)], shared.indices
            cosines = shared.data * scale[first] * scale[second] * (first != second)
            blocks.append(strongest(refilled(shared, cosines), _NEIGHBOURS))
        return sparse.vstack(blocks, format="csr")

    @cached_property
    def by_product(self) -> Sparse:
        """Products by the bundles that lack them."""
        sums = self.members @ self.item_weights
        sums = refilled(sums, sums.data / self.sizes[rows_of(sums)] ** 0.75)
        return sparse.csr_array((sums - sums * self.members).T)

    @cached_property
    def _centroids(self) -> Floats:
        return unit_rows(self.members @ self.signals.pairs.embedding)

    @cached_property
    def _recency(self) -> Floats:
        """A customer's history fades more slowly than the shop's sales do."""
        orders = self.signals.orders
        return (1 / (1 + orders.ages / (3 * orders.cooccurrence.half_life))).astype(np.float32)

    @cached_property
    def _orders_by_customer(self) -> Sparse:
        orders = self.signals.orders.by_customer
        table = refilled(orders, self._recency[orders.indices])
        table.resize(len(self.shop.customers), len(self.shop.orders))
        table.indices, table.indptr = sparse.safely_cast_index_arrays(table)
        return table


def _mean_over(weights: Sparse, table: Sparse) -> Floats:
    """For each row of weights, the weighted mean of the table's rows."""
    totals = np.bincount(rows_of(weights), weights.data, weights.shape[0]).astype(np.float32)
    return (weights @ table).toarray() / np.maximum(totals, 1e-6)[:, None]
