"""Intents and reasons from titles, orders and any labelled bundles."""

from typing import Self

from goeswith.data import Indices, State
from goeswith.explanation import wording
from goeswith.explanation.protocol import Explanation
from goeswith.explanation.purposes import Purposes
from goeswith.signals import Signals
from goeswith.text.likeness import Likeness


class IntentExplainer:
    """Uses the shop's own intents for bundles like its labelled ones, else a table of uses."""

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed  # nothing here is random; every method takes one

    def fit(self, signals: Signals) -> Self:
        return self.restore(signals, {})

    def state(self) -> State:
        return {}

    def restore(self, signals: Signals, state: State) -> Self:
        self._signals = signals
        self._purposes = Purposes(signals.titles)
        return self

    def intent(self, items: Indices) -> str:
        if use := self._purposes.use(items):
            return use.intent
        return wording.plain_intent(self._likeness(items))

    def explain(self, items: Indices) -> Explanation:
        use = self._purposes.use(items)
        reason = wording.reason(items, self._likeness(items), use, self._signals.orders)
        return Explanation(self.intent(items), reason)

    def coherence(self, items: Indices) -> float:
        """From 0 to 1: how clearly these products are one sort, for one use or of one range.

        One sort or one particular use gives at least 0.85, one range 0.65, a broad use 0.5.
        """
        return self._purposes.coherence(items)

    def _likeness(self, items: Indices) -> Likeness:
        return Likeness.of(self._signals.shop.catalogue, items)
