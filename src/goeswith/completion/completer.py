"""Our completer: what the orders say, blended with what the titles say."""

from typing import Self

import numpy as np

from goeswith.completion.protocol import Suggestion
from goeswith.data import Floats, Indices, Query, State, top_k
from goeswith.signals import Signals
from goeswith.text import mere_variant


class BlendedCompleter:
    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def fit(self, signals: Signals) -> Self:
        self._signals = signals
        return self

    def state(self) -> State:
        return {}

    def restore(self, signals: Signals, state: State) -> Self:
        return self.fit(signals)

    def score(self, query: Query, candidates: Indices) -> Floats:
        orders, titles, shop = self._signals.orders, self._signals.titles, self._signals.shop
        counts = orders.counts + 1
        together = (orders.by_item[query.items] @ shop.orders.baskets).toarray()
        scores = (together / np.sqrt(np.outer(counts[query.items], counts))).sum(axis=0)
        wanted = 0.3 * titles.vectors[query.items].sum(axis=0)
        if query.intent and titles.titled.any():
            wanted += titles.encoder.encode([query.intent])[0]
        return (scores + titles.vectors @ wanted + 1e-3 * np.log(counts))[candidates]

    def suggest(self, query: Query, k: int, candidates: Indices) -> list[Suggestion]:
        ids = self._signals.shop.catalogue.ids
        return [
            Suggestion(ids[item], score, "Goes with the cart.")
            for item, score in self._best(query, k, candidates)
        ]

    def grow(self, query: Query, size: int, candidates: Indices) -> Indices:
        added = self._best(query, max(size - len(query.items), 0), candidates)
        return np.array([*query.items, *(item for item, _ in added)], np.int32)

    def _best(self, query: Query, k: int, candidates: Indices) -> list[tuple[int, float]]:
        parsed = self._signals.titles.parsed
        candidates = np.setdiff1d(candidates, query.items)
        scores = self.score(query, candidates)
        return [
            (int(candidates[at]), float(scores[at]))
            for at in top_k(scores, k + 50)
            if not any(mere_variant(parsed(candidates[at]), parsed(held)) for held in query.items)
        ][:k]
