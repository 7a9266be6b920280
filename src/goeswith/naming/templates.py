"""Names made offline."""

from collections.abc import Iterable
from itertools import chain
from typing import Self

from goeswith.data import Indices, State
from goeswith.naming.candidates import candidates
from goeswith.naming.checks import Checker
from goeswith.signals import Signals
from goeswith.text.likeness import Likeness


class TemplateNamer:
    """Builds names from the titles' own words and the intent. There is nothing to learn."""

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed  # nothing here is random; every method takes one

    def fit(self, signals: Signals) -> Self:
        self._catalogue = signals.shop.catalogue
        self._labelled = {frozenset(b.items) for b in signals.shop.bundles if b.intent}
        return self

    def state(self) -> State:
        return {}

    def restore(self, signals: Signals, state: State) -> Self:
        return self.fit(signals)

    def names(self, items: Indices, intent: str, n: int) -> list[str]:
        return self.passing(items, intent, n, first=[])

    def passing(self, items: Indices, intent: str, n: int, first: Iterable[str]) -> list[str]:
        """Up to n names that pass the checks, cased: from `first`, then from templates."""
        alike = Likeness.of(self._catalogue, items)
        # An intent guessed from other bundles' labels is no warrant for a word in a name.
        guessed = (
            self._labelled and frozenset(self._catalogue.ids.texts(items)) not in self._labelled
        )
        checker = Checker(alike.titles, alike.category, "" if guessed else intent)
        found: list[str] = []
        for candidate in chain(first, candidates(alike, intent)):
            if len(found) >= n:
                break
            name = alike.speller.heading(" ".join(candidate.lower().split()))
            if name not in found and not checker.faults(name):
                found.append(name)
        return found
