"""What every completion method does."""

from dataclasses import dataclass
from typing import Protocol, Self

from goeswith.data import Floats, Indices, Query
from goeswith.signals import Signals


@dataclass(frozen=True)
class Suggestion:
    item: str
    score: float
    reason: str
    shopper_reason: str = "You may also like this."  # tells nothing of sales or customers


class Completer(Protocol):
    def fit(self, signals: Signals) -> Self:
        """Learn afresh from a shop's orders, titles and supplied bundles."""

    def score(self, query: Query, candidates: Indices) -> Floats:
        """How well each candidate product goes with `query.items`; higher is better."""
