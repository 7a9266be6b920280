"""The methods that `bench` knows by name."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from goeswith import paper
from goeswith.bundler import Bundler
from goeswith.completion import BlendedCompleter
from goeswith.data import Floats, Indices, InputError, Query
from goeswith.detection import BundleDetector, train_weights
from goeswith.explanation.protocol import Explainer
from goeswith.naming.protocol import Namer
from goeswith.signals import Signals

OURS = "goeswith"
SHIP_WEIGHTS: dict[str, Any] = {"detection": BundleDetector, "completion": BlendedCompleter}
_PARTS = {
    "detection": "detector",
    "completion": "completer",
    "ranking": "ranker",
    "explanation": "explainer",
}


@dataclass(frozen=True, kw_only=True)
class Setup:
    seed: int
    domain: str  # the paper's methods have settings for each of its domains
    shipped: bool
    vectors: paper.ItemVectors | None


def method_names(task: str) -> list[str]:
    return [OURS, *(["pairs"] if task == "completion" else []), *paper.METHODS.get(task, ())]


def find_method(task: str, name: str) -> Callable[[Setup], Any]:
    """A function that makes the method, ready to be fitted."""
    if name not in method_names(task):
        known = ", ".join(method_names(task))
        raise InputError(f"There is no {task} method {name!r}: choose one of {known}.")
    if name == OURS:
        return lambda setup: BundlerPart(task, setup.seed, setup.shipped)
    if name == "pairs":
        return lambda _: PairCounts()
    return lambda setup: paper.build(task, name, setup.seed, setup.domain, setup.vectors)


@dataclass(frozen=True)
class BundlerPart:
    """Fits the default `Bundler`, and gives back the part of it that does the task."""

    task: str
    seed: int
    shipped: bool

    def fit(self, signals: Signals) -> Any:
        model = Bundler(self.seed).fit(signals.shop)
        if self.task == "naming":
            return _Names(model.namer, model.explainer)
        if not self.shipped and self.task in SHIP_WEIGHTS:
            return SHIP_WEIGHTS[self.task](self.seed, shipped=False).fit(model.signals)
        return getattr(model, _PARTS[self.task])

    def transfer(self, teachers: list[Signals], signals: Signals) -> BundleDetector:
        """The detector, with weights that are made as the shipped ones are, from other domains."""
        return BundleDetector(self.seed, weights=train_weights(teachers, self.seed)).fit(signals)


@dataclass(frozen=True)
class _Names:
    """As `Bundler.name` does, it names a bundle after the intent that it infers."""

    namer: Namer
    explainer: Explainer

    def names(self, items: Indices, intent: str, n: int) -> list[str]:
        return self.namer.names(items, self.explainer.intent(items), n)


class PairCounts:
    """Frequently bought together: the orders that a candidate shares with the cart's products."""

    def fit(self, signals: Signals) -> Self:
        self._orders = signals.orders
        return self

    def score(self, query: Query, candidates: Indices) -> Floats:
        by_item = self._orders.by_item
        shared = np.bincount(by_item[query.items].indices, minlength=by_item.shape[1])
        return (by_item @ shared.astype(np.float32))[candidates]
