"""What every detection method does."""

from dataclasses import dataclass
from typing import Protocol, Self

from goeswith.data import Indices
from goeswith.signals import Signals


@dataclass(frozen=True)
class Detected:
    items: tuple[int, ...]  # two or more, ascending
    confidence: float  # from 0 to 1


class Detector(Protocol):
    def fit(self, signals: Signals) -> Self:
        """Learn afresh from a shop, whose labels are `signals.shop.sessions`."""

    def detect(self, items: Indices) -> list[Detected]:
        """The bundles among these distinct products, likeliest first."""
