"""Names made offline."""

from typing import Self

from goeswith.data import Indices, State
from goeswith.signals import Signals


class TemplateNamer:
    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def fit(self, signals: Signals) -> Self:
        self._signals = signals
        return self

    def state(self) -> State:
        return {}

    def restore(self, signals: Signals, state: State) -> Self:
        return self.fit(signals)

    def names(self, items: Indices, intent: str, n: int) -> list[str]:
        heads = dict.fromkeys(self._signals.titles.parsed(item).head for item in sorted(items))
        stem = " & ".join(filter(None, heads)).title()[:28]
        return [f"{stem} {end}".strip() for end in ("Set", "Bundle", "Collection")][:n]
