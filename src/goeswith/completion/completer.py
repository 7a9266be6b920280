"""Our completer: boosted trees over a cart's likeliest candidates."""

from collections import OrderedDict
from typing import Self

import numpy as np

from goeswith.completion.features import FEATURES, CartFeatures
from goeswith.completion.training import base_scores, label_examples, train
from goeswith.data import Floats, Indices, Query, State
from goeswith.learning import SETTINGS, Settings, Trees
from goeswith.learning.shipped import shipped
from goeswith.signals import Signals
from goeswith.workers import one_blas_thread

_CONFIDENCE, _ORDERS, _SIZE = map(FEATURES.index, ("mean_confidence", "mean_orders", "cart_size"))
_SCORES_REMEMBERED = 2_000_000  # the same few products' pages ask again and again


class BlendedCompleter:
    """With `shipped=False` its trees are learned from the shop's labelled bundles alone."""

    def __init__(self, seed: int = 0, shipped: bool = True, settings: Settings = SETTINGS) -> None:
        self.seed, self.shipped, self.settings = seed, shipped, settings
        self._remembered: OrderedDict[tuple[int, ...], Floats] = OrderedDict()

    def fit(self, signals: Signals) -> Self:
        self._remembered.clear()
        with one_blas_thread():
            self._features = CartFeatures(signals, self.settings)
            if self.shipped:
                self._trees = shipped("completion")["candidates"]
            else:
                groups = label_examples(signals, self.settings, np.random.default_rng(self.seed))
                self._trees = train(groups, self.settings, self.seed)
        return self

    def state(self) -> State:
        return {"features": self._features.state, "trees": self._trees.state()}

    def restore(self, signals: Signals, state: State) -> Self:
        self._remembered.clear()
        self._features = CartFeatures(signals, self.settings, state["features"])
        self._trees = Trees(**state["trees"])
        return self

    def score(self, query: Query, candidates: Indices) -> Floats:
        """The generated candidates score about their chance, and the rest follow by their prior."""
        if not len(query.items):
            return self._features.popularity()[candidates]
        cart = tuple(sorted(query.items.tolist()))
        if (scores := self._remembered.get(cart)) is None:
            scores = self._scores(query.items)
            if len(self._remembered) * len(scores) > _SCORES_REMEMBERED:
                # One at a time, or the memory goes back to the system and is fetched anew.
                self._remembered.popitem(last=False)
            self._remembered[cart] = scores
        return scores.take(candidates)

    def _scores(self, cart: Indices) -> Floats:
        items, table, prior = self._features.of(cart)
        if len(items):
            odds = np.exp(self._trees(table) + base_scores(table), dtype=float)
            chances = odds / odds.sum() + self.settings.habit_weight * _habits(table) ** 3
            prior *= chances.min() / prior[items[-1]] / 2
            prior[items] = chances
        return prior


def _habits(table: Floats) -> Floats:
    """Each candidate's share of the cart's orders; one order is no habit.

    A share far above any in training is beyond the trees, which are flat there.
    """
    return table[_CONFIDENCE] * (1 - 1 / np.maximum(table[_ORDERS] * table[_SIZE], 1) ** 2)
