"""Intents and reasons from titles, orders and any labelled bundles."""

from typing import Self

from goeswith.data import Indices, State
from goeswith.explanation import wording
from goeswith.explanation.labelled import LabelledIntents, learn
from goeswith.explanation.occasions import occasion
from goeswith.explanation.protocol import Explanation
from goeswith.explanation.purposes import Purposes
from goeswith.signals import Signals
from goeswith.text import words_of
from goeswith.text.likeness import Likeness


class IntentExplainer:
    """Follows the shop's labels for bundles like the labelled ones, else a table of uses."""

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed  # nothing here is random; every method takes one

    def fit(self, signals: Signals) -> Self:
        shop = signals.shop
        labelled = [b for b in shop.bundles if b.items and words_of(b.intent)]
        members = [shop.catalogue.ids.numbers(bundle.items) for bundle in labelled]
        phrases = [_tidy(bundle.intent) for bundle in labelled]
        return self.restore(signals, learn(signals.titles, members, phrases) if labelled else {})

    def state(self) -> State:
        return self._state

    def restore(self, signals: Signals, state: State) -> Self:
        self._signals, self._state = signals, state
        self._purposes = Purposes(signals)
        self._labelled = LabelledIntents(signals.titles, state) if state else None
        return self

    def intent(self, items: Indices) -> str:
        return self._intent(items, self._signals.types.compare(items))

    def explain(self, items: Indices) -> Explanation:
        alike = self._signals.types.compare(items)
        reason = wording.reason(items, alike, self._purposes.use(items), self._signals.orders)
        return Explanation(self._intent(items, alike), reason)

    def coherence(self, items: Indices) -> float:
        """From 0 to 1: how clearly these products are one sort, for one use or of one range.

        One sort or one particular use gives at least 0.85, one range 0.65, a broad use 0.4 to 0.5.
        """
        return self._purposes.coherence(items)

    def _intent(self, items: Indices, alike: Likeness) -> str:
        if self._labelled and len(items) and (learned := self._labelled.intent(items, alike)):
            return learned
        use = self._purposes.use(items) or occasion(items.tolist(), self._signals.types)
        return use.intent if use else wording.plain_intent(alike)


def _tidy(intent: str) -> str:
    text = " ".join(intent.split()).rstrip(".")
    return text.lower() if text.isupper() else text
