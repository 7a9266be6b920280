"""Names made offline."""

from collections.abc import Iterable
from itertools import chain
from typing import Self

from goeswith.data import Indices, State
from goeswith.naming.candidates import candidates
from goeswith.naming.checks import LONGEST_NAME, Checker
from goeswith.signals import Signals


class TemplateNamer:
    """Builds names from the products' own words and types. There is nothing to learn."""

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed  # nothing here is random; every method takes one

    def fit(self, signals: Signals) -> Self:
        self._signals = signals
        self._labelled = {frozenset(b.items) for b in signals.shop.bundles if b.intent}
        return self

    def state(self) -> State:
        return {}

    def restore(self, signals: Signals, state: State) -> Self:
        return self.fit(signals)

    def names(self, items: Indices, intent: str, n: int) -> list[str]:
        return self.passing(items, intent, n, first=[])

    def passing(self, items: Indices, intent: str, n: int, first: Iterable[str]) -> list[str]:
        """Up to n names, cased: those of `first` that pass every check, then templates."""
        alike = self._signals.types.compare(items)
        ids = self._signals.shop.catalogue.ids.texts(items)
        # An intent guessed from other bundles' labels is no warrant for a word in a name.
        if self._labelled and frozenset(ids) not in self._labelled:
            intent = ""
        checker = Checker(alike, intent)

        def cased(name: str) -> str:
            return alike.speller.heading(" ".join(name.lower().split()))

        found: list[str] = []
        for name in chain(
            (name for name in map(cased, first) if not checker.faults(name)),
            (
                name
                for name in map(cased, candidates(alike, intent))
                if checker.is_well_formed(name)
            ),
        ):
            if name not in found:
                found.append(name)
            if len(found) >= n:
                break
        return found or [" + ".join(sorted(ids))[:LONGEST_NAME]]
