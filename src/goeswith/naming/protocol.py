"""What every naming method does."""

from typing import Protocol, Self

from goeswith.data import Indices
from goeswith.signals import Signals


class Namer(Protocol):
    def fit(self, signals: Signals) -> Self:
        """Learn afresh from a shop's titles."""

    def names(self, items: Indices, intent: str, n: int) -> list[str]:
        """From one to n distinct names that could be published as they are, best first."""
