"""The orders that the search listens to, and how much each one counts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from goeswith.data import GUEST, Floats, Indices, Mask, Sparse
from goeswith.discovery.rules import MAX_SIZE
from goeswith.signals import OrderSignals

# Larger orders are stock-taking, unless they are normal for the shop.
ORDINARY_SIZE, LARGEST_SIZE = 50, 400
HALF_LIFE_DAYS = 20
# In a quieter shop, the half-life stretches to cover this many orders.
HALF_LIFE_ORDERS = 1000
OLD_ORDER_WEIGHT = 0.02
# A product's trend is drawn towards flat as if it had this many more orders.
STEADYING_ORDERS = 3


@dataclass(frozen=True, eq=False)
class Sample:
    baskets: Sparse
    voices: Indices  # the customer, or a number of its own for each guest order
    weights: Floats  # near 1 for the latest orders

    @classmethod
    def of(cls, signals: OrderSignals) -> "Sample":
        orders = signals.orders
        sizes = orders.sizes
        usual = np.percentile(sizes, 90) if len(orders) else 0
        ordinary = sizes <= np.clip(usual, ORDINARY_SIZE, LARGEST_SIZE)
        rows = np.flatnonzero(ordinary & ~_repeated_later(signals))
        customers, ages = orders.customers[rows], signals.ages[rows]
        guests = customers.max(initial=0) + 1 + np.arange(len(rows))
        half_life = max(HALF_LIFE_DAYS, ages[-HALF_LIFE_ORDERS:].max(initial=0))
        return cls(
            baskets=orders.baskets[rows],
            voices=np.where(customers == GUEST, guests, customers),
            weights=0.5 ** (ages / half_life) + OLD_ORDER_WEIGHT,
        )

    @cached_property
    def by_item(self) -> Sparse:
        return sparse.csr_array(self.baskets.T)

    @cached_property
    def sizes(self) -> Floats:
        return np.diff(self.baskets.indptr).astype(float)

    @cached_property
    def counts(self) -> Indices:
        return np.diff(self.by_item.indptr)

    @cached_property
    def lines_with(self) -> Floats:
        """For each product, the lines of all the orders that hold it."""
        return self.by_item @ self.sizes

    @cached_property
    def trends(self) -> Floats:
        """Each product's share of the very latest sales, over its share of recent ones."""
        recency = self.weights - OLD_ORDER_WEIGHT
        recent, latest = self.by_item @ recency, self.by_item @ recency**2
        steady = recent * latest.sum() / max(recent.sum(), 1e-9)
        return (latest + STEADYING_ORDERS) / (steady + STEADYING_ORDERS)

    @cached_property
    def shares(self) -> Floats:
        """Each product's share of all lines."""
        return self.counts / max(self.baskets.nnz, 1)


def _repeated_later(signals: OrderSignals) -> Mask:
    """Orders that their customer placed again. Guests with the same long list are one customer."""
    orders = signals.orders
    rng = np.random.default_rng(0)
    marks = rng.integers(0, 2**62, orders.baskets.shape[1] + 1, dtype=np.uint64)
    running = np.concatenate([np.zeros(1, np.uint64), marks[orders.baskets.indices].cumsum()])
    prints = (
        np.diff(running[orders.baskets.indptr]) + orders.customers.astype(np.uint64) * marks[-1]
    )
    _, from_end = np.unique(prints[::-1], return_index=True)
    repeated = (orders.customers != GUEST) | (orders.sizes > MAX_SIZE + 2)
    repeated[len(orders) - 1 - from_end] = False
    return repeated
