"""Our ranker: a linear score on any shop, and boosted trees where it has many bundle orders."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from goeswith.data import Floats, Indices, Query, State, incidence
from goeswith.learning import SETTINGS, Settings, Trees
from goeswith.ranking.collaborative import Collaborative
from goeswith.ranking.features import BundleFeatures
from goeswith.ranking.training import can_learn, linear, train
from goeswith.signals import Signals
from goeswith.workers import one_blas_thread


class BlendedRanker:
    def __init__(self, seed: int = 0, settings: Settings = SETTINGS) -> None:
        self.seed, self.settings = seed, settings

    def fit(self, signals: Signals) -> Self:
        features = BundleFeatures(signals)
        with one_blas_thread():
            trees = train(features, self.settings, self.seed) if can_learn(features) else None
        return self._start(features, trees)

    def state(self) -> State:
        return {"trees": self._trees and self._trees.state()}

    def restore(self, signals: Signals, state: State) -> Self:
        return self._start(BundleFeatures(signals), state["trees"] and Trees(**state["trees"]))

    def score(self, query: Query, candidates: Indices) -> Floats:
        features, customer = self.features, query.customer
        with one_blas_thread():
            if customer is not None and features.has_history[customer]:
                scores = self.score_each([customer], candidates)[0]
            else:
                scores = linear(features.of_bundles, self.settings.ranking_weights)[candidates]
            if len(query.items):
                cart = incidence([query.items], len(features.shop.catalogue))
                of_cart = features.of_products(cart) | {"cooccurrence": features.cooccurrence(cart)}
                named = {f"cart_{name}": values for name, values in of_cart.items()}
                scores += linear(named, self.settings.ranking_weights)[0, candidates]
        return scores

    def score_each(self, customers: Sequence[int], candidates: Indices) -> Floats:
        """Customers by candidates, for customers who have a history and no cart."""
        features, weights = self.features, self.settings.ranking_weights
        histories = features.histories(np.array(customers))
        named = {"again": histories.bought.toarray() * features.bought_again}
        with one_blas_thread():
            if not self._trees:
                named |= features.of_bundles | features.of_customers(histories)
                named["cooccurrence"] = features.cooccurrence(histories.products)
                return linear(named, weights)[:, candidates]
            learned = self._collaborative.of_customers(histories)
        learned["linear"] = linear(learned, self.settings.collaborative_weights)
        table = np.empty((len(learned), *histories.bought.shape), np.float32)
        for row, name in zip(table, self._trees.features, strict=True):
            row[:] = learned[name]
        scores = (linear(named, weights) + learned["linear"])[:, candidates]
        # Sums round a little differently in a batch, which must not tip a tie over a split.
        table = table.take(candidates, axis=2).reshape(len(table), -1).round(4)
        return scores + self._trees(table).reshape(scores.shape)

    def _start(self, features: BundleFeatures, trees: Trees | None) -> Self:
        self.features, self._trees = features, trees
        if trees:
            with one_blas_thread():
                self._collaborative = Collaborative(features)
        return self
