"""From any ranker's scores to the bundles that are offered, with their reasons."""

from collections.abc import Sequence

import numpy as np

from goeswith.data import Floats, Indices, Query, row_of, top_k
from goeswith.data.arrays import gathered
from goeswith.ranking.features import BundleFeatures, Histories
from goeswith.ranking.protocol import Ranker, Recommendation
from goeswith.ranking.reasons import Reasons, Shopper
from goeswith.ranking.training import CELLS_AT_ONCE
from goeswith.signals import Signals
from goeswith.workers import in_runs


class Recommender:
    def __init__(self, method: Ranker, signals: Signals) -> None:
        """`method` is fitted on these signals."""
        self.method = method
        shared = getattr(method, "features", None)
        self._features = shared if isinstance(shared, BundleFeatures) else BundleFeatures(signals)
        self._reasons = Reasons(self._features)

    def score(self, query: Query, candidates: Indices) -> Floats:
        return self.method.score(query, candidates)

    def recommend(
        self, query: Query, k: int, candidates: Indices, unknown_customer: bool = False
    ) -> list[Recommendation]:
        """The best k, less bundles that are whole in the cart or were bought for good."""
        shopper = Shopper(np.sort(query.items), query.items[:0], query.items[:0])
        if query.customer is not None:
            shopper = _with_history(shopper, self._features.histories(np.array([query.customer])))
        return self._best(shopper, self.score(query, candidates), k, candidates, unknown_customer)

    def recommend_each(
        self, customers: Sequence[int | None], k: int, candidates: Indices
    ) -> list[list[Recommendation]]:
        """`recommend` for many customers without a cart, where None is an unknown one."""
        features, nobody = self._features, Shopper(*[np.empty(0, np.int32)] * 3)
        known = [c for c in customers if c is not None and features.has_history[c]]
        ranked: dict[int | None, list[Recommendation]] = {}
        for part in in_runs(known, CELLS_AT_ONCE // (len(features.sizes) + 1) + 1):
            if hasattr(self.method, "score_each"):
                table = self.method.score_each(part, candidates)
            else:
                table = [self.score(Query(customer=customer), candidates) for customer in part]
            histories = features.histories(np.array(part))
            for row, (customer, scores) in enumerate(zip(part, table, strict=True)):
                shopper = _with_history(nobody, histories, row)
                ranked[customer] = self._best(shopper, scores, k, candidates)
        ranked[None] = self.recommend(Query(), k, candidates, unknown_customer=True)
        best = self.recommend(Query(), k, candidates)
        return [ranked.get(customer, best) for customer in customers]

    def _best(
        self, shopper: Shopper, scores: Floats, k: int, candidates: Indices, unknown: bool = False
    ) -> list[Recommendation]:
        features, holding = self._features, self._features.signals.bundles_with
        held = holding.indices[gathered(holding, shopper.cart)[0]]
        barred = np.bincount(held, minlength=len(features.sizes)) == features.sizes
        barred[shopper.bundles] |= ~features.bought_again[shopper.bundles]
        best = top_k(np.where(barred[candidates], np.nan, scores), k)
        return [
            Recommendation(features.shop.bundles[n], score, *self._reasons.of(shopper, n, unknown))
            for n, score in zip(candidates[best].tolist(), scores[best].tolist(), strict=True)
        ]


def _with_history(shopper: Shopper, histories: Histories, row: int = 0) -> Shopper:
    products, bundles = (np.sort(row_of(t, row)) for t in (histories.products, histories.bought))
    return Shopper(shopper.cart, products, bundles)
