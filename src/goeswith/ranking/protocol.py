"""What every ranking method does."""

from dataclasses import dataclass
from typing import Protocol, Self

from goeswith.data import Bundle, Floats, Indices, Query
from goeswith.signals import Signals


@dataclass(frozen=True)
class Recommendation:
    bundle: Bundle
    score: float
    reason: str
    shopper_reason: str = "You may also like this."  # tells nothing of sales or customers


class Ranker(Protocol):
    def fit(self, signals: Signals) -> Self:
        """Learn afresh from a shop's orders, bundles and bundle orders."""

    def score(self, query: Query, candidates: Indices) -> Floats:
        """How much the customer or cart wants each candidate, a number in `Shop.bundles`."""
