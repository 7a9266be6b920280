"""Which sizes, packs and colours of a product are not worth offering with it."""

import numpy as np

from goeswith.data import Indices, Sparse
from goeswith.data.arrays import overlaps
from goeswith.signals.cooccurrence import MIN_CUSTOMERS, MIN_LIFT
from goeswith.signals.orders import OrderSignals
from goeswith.signals.titles import TitleSignals


class Variants:
    def __init__(self, titles: TitleSignals, orders: OrderSignals, bundles_with: Sparse) -> None:
        self._orders, self._bundles_with = orders, bundles_with
        self.parents, self._colours = titles.variants
        self._barred: dict[int, Indices] = {}

    def barred(self, cart: Indices) -> Indices:
        """The cart's products and their mere variants, which are never offered with it."""
        return np.concatenate([cart[:0], *map(self._barred_by, cart.tolist())])

    def _barred_by(self, item: int) -> Indices:
        """Another size or pack always is. Another colour is, until people are seen to take both."""
        if self.parents[item] <= 0:  # it has no variant
            return np.array([item], np.int32)
        if item not in self._barred:
            (kin,) = (self.parents == self.parents[item]).nonzero()
            wanted = self._colours[kin] != self._colours[item]
            if wanted.any():
                pairs, own = self._orders.cooccurrence, np.array([item])
                least = np.maximum(MIN_LIFT * pairs.expected_table(own, kin), MIN_CUSTOMERS)
                bundled = overlaps(self._bundles_with, own, kin) > 0
                wanted &= ((overlaps(pairs.by_item, own, kin) >= least) | bundled)[0]
            self._barred[item] = kin[~wanted]
        return self._barred[item]
