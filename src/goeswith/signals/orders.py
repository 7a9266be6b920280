"""What orders say about products."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from goeswith.data import GUEST, Floats, Indices, Mask, Orders, Sparse
from goeswith.data.arrays import gathered
from goeswith.signals.cooccurrence import Cooccurrence
from goeswith.signals.order_index import OrderIndex

# A product is taken to be gone when its usual pace would have sold this many since its last sale.
MISSED_SALES = 8
QUIET_DAYS = 30


class OrderSignals(OrderIndex):
    def __init__(self, orders: Orders) -> None:
        super().__init__(orders.baskets)
        self.orders = orders

    @cached_property
    def ages(self) -> Floats:
        """Days from each order to the latest one; zeros where the shop gave no times."""
        times = self.orders.times
        if times is None or not len(times):
            return np.zeros(len(self.orders))
        # A few mistyped future dates must not make every real order look old.
        latest = times[int((len(times) - 1) * 0.998)]
        return np.maximum((latest - times) / np.timedelta64(1, "D"), 0)

    @cached_property
    def cooccurrence(self) -> Cooccurrence:
        return Cooccurrence(self.orders, self.ages)

    @cached_property
    def still_selling(self) -> Mask:
        """False for a product whose sales have stopped for longer than its pace can explain."""
        sold = np.flatnonzero(self.counts)
        first = self.by_item.indices[self.by_item.indptr[sold]]
        last = self.by_item.indices[self.by_item.indptr[sold + 1] - 1]
        missed = (self.counts[sold] - 1) / (last - first + 1) * (len(self.orders) - 1 - last)
        selling = np.ones(len(self.counts), bool)
        selling[sold] = (missed < MISSED_SALES) | (self.ages[last] < QUIET_DAYS)
        return selling

    @cached_property
    def by_customer(self) -> Sparse:
        """Customers by orders. It ends at the last customer who has an order."""
        customers = self.orders.customers
        known = np.flatnonzero(customers != GUEST)
        shape = (customers.max(initial=GUEST) + 1, len(customers))
        return sparse.csr_array((np.ones(len(known), np.float32), (customers[known], known)), shape)

    @cached_property
    def units(self) -> Floats:
        """Each line's units. Part of a unit, as by weight, is one."""
        quantities = self.orders.quantities
        return self.orders.baskets.data if quantities is None else np.fmax(quantities, 1)

    def table(self, values: Floats, items: Sequence[int], orders: Indices) -> Floats:
        """Products by orders, from a figure for each line of the baskets; 0 for no line."""
        lines, sizes = gathered(self.baskets, orders)
        row_of = np.full(self.baskets.shape[1], -1, np.int32)
        row_of[list(items)] = np.arange(len(items))
        rows = row_of[self.baskets.indices[lines]]
        table, ours = np.zeros((len(items), len(orders))), rows >= 0
        table[rows[ours], np.arange(len(orders)).repeat(sizes)[ours]] = values[lines[ours]]
        return table

    def together(self, items: Indices) -> Floats:
        """For each pair of these products, the number of orders that hold both."""
        rows = self.by_item[items]
        return (rows @ rows.T).toarray()
