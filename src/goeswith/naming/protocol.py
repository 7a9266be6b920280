"""What every naming method does."""

from collections.abc import Sequence
from typing import Protocol, Self, runtime_checkable

from goeswith.data import Indices
from goeswith.signals import Signals


class Namer(Protocol):
    def fit(self, signals: Signals) -> Self:
        """Learn afresh from a shop's titles."""

    def names(self, items: Indices, intent: str, n: int) -> list[str]:
        """From one to n distinct names that could be published as they are, best first."""


@runtime_checkable
class IntentWriter(Protocol):
    """A namer may write intents too, for a whole list at once."""

    def intents(self, sets: Sequence[Indices]) -> list[str]:
        """An intent for each set of products; empty where it has none."""
