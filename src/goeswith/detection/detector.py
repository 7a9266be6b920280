"""The default detector."""

from typing import Self

import numpy as np

from goeswith.data import Indices, State
from goeswith.detection.pairs import pair_table, probabilities, sigmoid
from goeswith.detection.protocol import Detected
from goeswith.detection.subsets import BASE_LOGIT, candidates_in, choose
from goeswith.detection.training import Weights, train_weights
from goeswith.learning import SETTINGS, Settings, Trees
from goeswith.learning.shipped import shipped
from goeswith.signals import Signals
from goeswith.text.encoders import LEXICAL
from goeswith.workers import one_blas_thread


def weights_name(encoder: str) -> str:
    """Every sentence encoder shares one file, since its cosines are put on one scale."""
    return "detection-lexical" if encoder == LEXICAL else "detection"


class BundleDetector:
    """Judges every pair of a cart, then the subsets that those pairs suggest.

    It uses the shipped weights, or `weights`. With `shipped=False` it trains on the shop's labels.
    """

    def __init__(
        self,
        seed: int = 0,
        shipped: bool = True,
        weights: Weights | None = None,
        settings: Settings = SETTINGS,
    ) -> None:
        self.seed, self.shipped, self.settings, self._given = seed, shipped, settings, weights

    def fit(self, signals: Signals) -> Self:
        self._signals = signals
        if self._given or self.shipped:
            name = weights_name(signals.titles.encoder.name)
            self._weights = self._given or Weights(**shipped(name))
        else:
            self._weights = train_weights([signals], self.seed, self.settings)
        return self

    def state(self) -> State:
        return {role: trees.state() for role, trees in self._weights._asdict().items()}

    def restore(self, signals: Signals, state: State) -> Self:
        self._signals = signals
        self._weights = Weights(**{role: Trees(**saved) for role, saved in state.items()})
        return self

    def detect(self, items: Indices) -> list[Detected]:
        """The bundles among these distinct products, likeliest first. They share no product."""
        if len(items) < 2:
            return []
        items, bundles = np.sort(items), []
        sales = self._signals.shop.orders.baskets.nnz / len(self._signals.shop.catalogue)
        with one_blas_thread():
            logits = self._weights.pairs(pair_table(self._signals, items))
            likely = probabilities(self._signals, items, logits, self.settings)
            for found in candidates_in(likely, self.settings):
                confidences = sigmoid(self._weights.sets(found.table) + BASE_LOGIT)
                for at in choose(found, confidences, sales, self.settings):
                    members = tuple(items[found.members[at]].tolist())
                    bundles.append(Detected(members, round(float(confidences[at]), 3)))
        return sorted(bundles, key=lambda bundle: (-bundle.confidence, bundle.items))
