"""Names made offline."""

from typing import Self

from goeswith.data import Indices, State
from goeswith.naming.candidates import candidates
from goeswith.naming.checks import faults
from goeswith.signals import Signals
from goeswith.text.likeness import Likeness


class TemplateNamer:
    """Builds names from the titles' own words and the intent. There is nothing to learn."""

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed  # nothing here is random; every method takes one

    def fit(self, signals: Signals) -> Self:
        self._catalogue = signals.shop.catalogue
        return self

    def state(self) -> State:
        return {}

    def restore(self, signals: Signals, state: State) -> Self:
        return self.fit(signals)

    def names(self, items: Indices, intent: str, n: int) -> list[str]:
        alike = Likeness.of(self._catalogue, items)
        found: list[str] = []
        for candidate in candidates(alike, intent):
            if len(found) >= n:
                break
            name = alike.speller.heading(" ".join(candidate.lower().split()))
            if name not in found and not faults(name, alike.titles, intent, alike.category):
                found.append(name)
        return found
