"""What any shop's orders and titles say about a bundle, for a cart or a customer."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from scipy import sparse

from goeswith.data import GUEST, Floats, Indices, Mask, Sparse
from goeswith.ranking.links import cosines, mean_over, refilled, rows_of, whole
from goeswith.signals import Signals
from goeswith.text.tfidf import unit_rows

# Named columns of evidence. Each broadcasts to shoppers by bundles.
Clues: TypeAlias = dict[str, Floats]

FADING_DAYS = 60  # an order this old counts half; one three times as old, a quarter
LARGEST_ORDER = 50  # larger ones say little about what goes with what
FEWEST_TOGETHER = 3
MOST_MEETINGS = 50_000_000  # of a product with a bundle; the oldest orders beyond are not counted
REPEAT_SHARE = 0.05  # of a bundle's buyers, who came back for it
REPEAT_DOUBT = 10  # buyers' worth of the shop-wide share that a bundle's own starts from


@dataclass(frozen=True)
class Histories:
    """One row a customer."""

    ordered: Sparse  # products in their orders, weighed by how recently and how often
    bought: Sparse  # bundles, 0 or 1
    products: Sparse  # the products of both, each weighing at most 1


class ShopEvidence:
    """Each table is worked out when it is first needed."""

    def __init__(self, signals: Signals) -> None:
        self.signals, self.shop = signals, signals.shop
        self.members = self.shop.bundle_items
        self.sizes = np.maximum(np.diff(self.members.indptr), 1).astype(np.float32)
        self.bundles_with = sparse.csr_array(self.members.T)

    def histories(self, customers: Indices) -> Histories:
        ordered = self.orders_by_customer[customers] @ self.shop.orders.baskets
        bought = self.purchases[customers].sign()
        products = ordered + bought @ self.members if len(self.shop.bundle_orders) else ordered
        return Histories(ordered, bought, refilled(products, -np.expm1(-2 * products.data)))

    @cached_property
    def of_bundles(self) -> Clues:
        recent = self.freshness @ self.whole_orders
        guests = (self.shop.orders.customers == GUEST).astype(np.float32) @ self.whole_orders
        return {"buyers": np.log1p(self.buyers + guests), "orders": np.log1p(recent)}

    def of_carts(self, carts: Sparse) -> Clues:
        clues = self._of_products(carts) | self.of_company(carts)
        return {f"cart_{name}": clue for name, clue in clues.items()}

    def of_customers(self, histories: Histories) -> Clues:
        peers = np.sqrt(mean_over(histories.bought, self.peers))
        return self._of_products(histories.products) | {"peers": peers}

    def of_company(self, products: Sparse) -> Clues:
        return {"company": np.sqrt(mean_over(products, self.company))}

    def _of_products(self, products: Sparse) -> Clues:
        return {
            "share": np.sqrt((products @ self.bundles_with).toarray() / self.sizes),
            "titles": unit_rows(products @ self.signals.titles.vectors) @ self.vectors.T,
        }

    @cached_property
    def freshness(self) -> Floats:
        return (1 / (1 + self.signals.orders.ages / FADING_DAYS)).astype(np.float32)

    @cached_property
    def whole_orders(self) -> Sparse:
        """Orders by the bundles that they hold entirely."""
        return whole(self.shop.orders.baskets, self.members)

    @cached_property
    def order_counts(self) -> Floats:
        return self.whole_orders.sum(axis=0)

    @cached_property
    def purchases(self) -> Sparse:
        """Customers by bundles, counted. With no bundle orders, ordering the set is buying it."""
        sold = self.shop.bundle_orders
        if not len(sold):
            return self.orders_by_customer.sign() @ self.whole_orders
        pairs = (sold.customers.astype(np.int32), sold.bundles.astype(np.int32))
        shape = (len(self.shop.customers), len(self.sizes))
        return sparse.csr_array((np.ones(len(sold), np.float32), pairs), shape)

    @cached_property
    def has_history(self) -> Mask:
        """The customers who have bought anything."""
        return self.orders_by_customer @ self.shop.orders.sizes + np.diff(self.purchases.indptr) > 0

    @cached_property
    def buyers(self) -> Floats:
        """The number of customers who bought each bundle."""
        return self.purchases.sign().sum(axis=0)

    @cached_property
    def bought_again(self) -> Mask:
        """The bundles that customers come back for: ink, but not printers."""
        repeaters = (self.purchases > 1).sum(axis=0)
        usual = repeaters.sum() / max(self.buyers.sum(), 1)
        return (repeaters + REPEAT_DOUBT * usual) / (self.buyers + REPEAT_DOUBT) >= REPEAT_SHARE

    @cached_property
    def company(self) -> Sparse:
        """Products by the bundles whose other products are in their orders beyond chance."""
        orders = self.shop.orders
        rows = np.flatnonzero((orders.sizes > 1) & (orders.sizes <= LARGEST_ORDER))
        work = (orders.sizes * (orders.baskets @ np.diff(self.bundles_with.indptr)))[rows]
        baskets = orders.baskets[rows[work[::-1].cumsum()[::-1] <= MOST_MEETINGS]]
        touched = (baskets @ self.bundles_with).sign()
        # By lines rather than orders: in a large order, anything meets anything.
        rates = np.diff(baskets.indptr) @ touched / max(baskets.nnz, 1)
        links = cosines(sparse.csr_array(baskets.T), touched, FEWEST_TOGETHER, rates)
        return links - links * self.bundles_with

    @cached_property
    def peers(self) -> Sparse:
        """Bundles by the other bundles that their buyers bought."""
        bought = self.purchases.sign()
        links = cosines(sparse.csr_array(bought.T), bought)
        return refilled(links, links.data * (rows_of(links) != links.indices))

    @cached_property
    def vectors(self) -> Floats:
        return unit_rows(self.members @ self.signals.titles.vectors)

    @cached_property
    def orders_by_customer(self) -> Sparse:
        """Customers by orders, each at its freshness."""
        orders = self.signals.orders.by_customer
        table = refilled(orders, self.freshness[orders.indices])
        table.resize(len(self.shop.customers), len(self.shop.orders))
        table.indices, table.indptr = sparse.safely_cast_index_arrays(table)
        return table


def picked(clues: Clues, shape: tuple[int, int], cells: tuple[Indices, Indices]) -> Clues:
    """Each clue at these cells of a table of shoppers by bundles."""
    return {name: np.broadcast_to(clue, shape)[cells] for name, clue in clues.items()}
