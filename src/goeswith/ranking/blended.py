"""Our ranker."""

from typing import Self

import numpy as np

from goeswith.data import Floats, Indices, Query, State, row_of, top_k
from goeswith.ranking.protocol import Recommendation
from goeswith.signals import Signals


class BlendedRanker:
    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def fit(self, signals: Signals) -> Self:
        self.signals, shop = signals, signals.shop
        self.sizes = np.diff(shop.bundle_items.indptr)
        whole = [
            len(signals.orders.holding(row_of(shop.bundle_items, b)))
            for b in range(len(self.sizes))
        ]
        self.sales = np.bincount(shop.bundle_orders.bundles, minlength=len(self.sizes)) + whole
        return self

    def state(self) -> State:
        return {}

    def restore(self, signals: Signals, state: State) -> Self:
        return self.fit(signals)

    def score(self, query: Query, candidates: Indices) -> Floats:
        shop = self.signals.shop
        held = np.zeros(len(shop.catalogue))
        if query.customer is not None:
            held[shop.orders.baskets[shop.orders.customers == query.customer].indices] = 1
            bought = shop.bundle_orders.bundles[shop.bundle_orders.customers == query.customer]
            held[shop.bundle_items[bought].indices] = 1
        held[query.items] = 3
        return (3 * (shop.bundle_items @ held) / self.sizes + 0.3 * np.log1p(self.sales))[
            candidates
        ]

    def recommend(
        self, query: Query, k: int, candidates: Indices, unknown_customer: bool = False
    ) -> list[Recommendation]:
        scores, bundles = self.score(query, candidates), self.signals.shop.bundles
        return [
            Recommendation(bundles[candidates[n]], float(scores[n]), "One of the shop's bundles.")
            for n in top_k(scores, k)
        ]
