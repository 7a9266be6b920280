"""What orders and labelled bundles say about pairs of products, a block at a time."""

import numpy as np
from scipy import sparse

from goeswith.data import Floats, Indices, Mask, Sparse
from goeswith.signals import Signals

# The ages, in days, at which an order counts half: for lasting habits, and for what sells now.
_LASTING_DAYS, _CURRENT_DAYS, _LATEST_DAYS = 45, 14, 4
_ORDERS_TO_AGE_A_DAY = 2
_NEW_FOR_DAYS = 30
_SMALL_ORDER = 12
HUGE_ORDER = 100  # larger ones make most of the pairs, and say least about any
_MOST_BITS = 2**25
# A sale or two is no sign of popularity, so a new product starts level with those that had them.
_FEW_SALES = 2


class Company:
    """Which products keep company. Recent and small orders weigh most."""

    CURRENT = 2  # the row of `sales` that says best what sells now

    def __init__(self, signals: Signals) -> None:
        orders, baskets = signals.orders, signals.shop.orders.baskets
        sizes = signals.shop.orders.sizes
        # A quiet shop can't afford to forget: an order ages only as later ones take its place.
        ages = np.minimum(orders.ages, np.arange(len(sizes))[::-1] / _ORDERS_TO_AGE_A_DAY)
        smallness = 10 / (np.maximum(sizes, 2) + 8)
        lasting = smallness / (1 + ages / _LASTING_DAYS)
        small = (sizes <= _SMALL_ORDER) * (2 / np.maximum(sizes, 2)) ** 1.5
        small /= 1 + ages / (2 * _LASTING_DAYS)
        current, latest = 0.5 ** (ages / _CURRENT_DAYS), 0.5 ** (ages / _LATEST_DAYS)
        weights = [lasting, small, smallness * current, smallness * latest, current]
        self.sales = np.array([orders.by_item @ w.astype(np.float32) for w in weights])
        self.newness = _newness(signals)

        # Huge orders are too costly to pair up. They are kept as bits, for `huge_orders`.
        huge = np.zeros(len(sizes), bool)
        huge[np.argsort(-sizes, kind="stable")[: _MOST_BITS // baskets.shape[1]]] = True
        huge &= sizes > HUGE_ORDER
        self._bits = _bits(baskets, huge)
        # One sparse product gives two sums: weighted in its real part, plain in its imaginary one.
        both = (lasting * (sizes <= HUGE_ORDER) + 1j).astype(np.complex64)
        self._weights = both, small.astype(np.float32)
        self._ordinary, self._by_item, self._baskets = ~huge, orders.by_item, baskets
        self._bundles = signals.shop.bundle_items
        self._bundles_by_item = sparse.csr_array(self._bundles.T)
        self.counts = orders.counts.astype(np.float32)
        # For each product: the other lines of its orders, as a share of all other products' lines.
        others = orders.by_item @ (sizes - 1).astype(np.float32)
        self._exposure = others / np.maximum(baskets.nnz - self.counts, 1)

    def shared(self, rows: Indices) -> list[Sparse]:
        """These products by all products: ordinary orders, small orders and labelled bundles."""
        held = self._by_item[rows]
        held.data *= self._ordinary[held.indices]
        held.eliminate_zeros()
        # Copied out once and read in sequence, these orders cost far fewer cache misses.
        baskets = self._baskets[held.indices]
        shape = len(rows), held.nnz
        sums = []
        for weights in self._weights:
            parts = weights[held.indices], np.arange(held.nnz, dtype=np.int32), held.indptr.copy()
            chosen = sparse.csr_array(parts, shape=shape)
            chosen.eliminate_zeros()
            sums.append(chosen @ baskets)
        return [*sums, self._bundles_by_item[rows] @ self._bundles]

    def huge_orders(self, rows: Indices, partners: Indices) -> Indices:
        """For each row's product and each of its partners, the orders that `shared` leaves out."""
        return np.bitwise_count(self._bits[rows, None] & self._bits[partners]).sum(axis=2)

    def expected(self, rows: Indices, partners: Indices) -> Floats:
        """The orders that pairs would share by chance, given the sizes of the first's orders."""
        return self._exposure[rows, None] * self.counts[partners]

    def popularity(self) -> Floats:
        """For each way of weighing sales, the log of each product's over the shop's usual."""
        sales = np.maximum(self.sales, _FEW_SALES)
        usual = (sales**2).sum(axis=1, keepdims=True) / sales.sum(axis=1, keepdims=True)
        return np.log(sales / usual)


def _newness(signals: Signals) -> Floats:
    """Near 1 for a product that has just begun to sell, and 0 for one as old as the shop."""
    orders = signals.orders
    proven = np.flatnonzero(orders.counts > _FEW_SALES)
    launched = orders.ages[orders.by_item.indices[orders.by_item.indptr[proven]]]
    opened = orders.ages.max(initial=0)
    newness = np.zeros(len(orders.counts))
    newness[proven] = np.exp(-launched / _NEW_FOR_DAYS) - np.exp(-opened / _NEW_FOR_DAYS)
    return newness


def _bits(baskets: Sparse, chosen: Mask) -> Indices:
    """For each product, a bit for each of the chosen orders that holds it."""
    lines = baskets[np.flatnonzero(chosen)].tocoo()
    held = np.zeros((baskets.shape[1], lines.shape[0] // 64 * 64 + 64), bool)
    held[lines.col, lines.row] = True
    return np.packbits(held, axis=1).view(np.uint64)
