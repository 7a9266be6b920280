"""Intents and reasons from titles and orders."""

from typing import Self

from goeswith.data import Indices, State
from goeswith.explanation.protocol import Explanation
from goeswith.signals import Signals


class IntentExplainer:
    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def fit(self, signals: Signals) -> Self:
        return self.restore(signals, {})

    def state(self) -> State:
        return {}

    def restore(self, signals: Signals, state: State) -> Self:
        self._signals = signals
        return self

    def intent(self, items: Indices) -> str:
        heads = dict.fromkeys(self._signals.titles.parsed(item).head for item in sorted(items))
        return "buying " + (" and ".join(filter(None, heads)) or "these together")

    def explain(self, items: Indices) -> Explanation:
        orders = len(self._signals.orders.holding(items))
        return Explanation(self.intent(items), f"Bought together in {orders} orders.")

    def coherence(self, items: Indices) -> float:
        """From 0 to 1: how clearly these products share an intent."""
        vectors = self._signals.titles.vectors[items]
        return max(float((vectors @ vectors.T).min()), 0.0)
