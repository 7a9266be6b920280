"""What every explanation method does."""

from dataclasses import dataclass
from typing import Protocol, Self

from goeswith.data import Indices
from goeswith.signals import Signals


@dataclass(frozen=True)
class Explanation:
    intent: str  # "serving afternoon tea"
    reason: str  # one sentence on why the products belong together


class Explainer(Protocol):
    def fit(self, signals: Signals) -> Self:
        """Learn afresh from a shop, whose labels are the intents of `signals.shop.bundles`."""

    def intent(self, items: Indices) -> str:
        """What someone who buys these products together wants, in a few words."""
