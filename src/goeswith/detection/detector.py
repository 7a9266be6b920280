"""The default detector."""

from typing import Self

import numpy as np

from goeswith.data import Floats, Indices, State
from goeswith.detection.carts import CartMeasures
from goeswith.detection.gists import encoder_centre
from goeswith.detection.learning import learn_correction, train_weights
from goeswith.detection.network import sigmoid
from goeswith.detection.protocol import Detected
from goeswith.detection.subsets import candidates_in, choose
from goeswith.detection.weights import (
    Correction,
    Weights,
    pair_logits,
    probabilities,
    shipped_weights,
)
from goeswith.signals import Signals
from goeswith.workers import one_blas_thread


class BundleDetector:
    """Judges every pair of a cart, then the subsets that those pairs suggest.

    It starts from the shipped weights, or from `weights`, and a shop's labels correct them.
    With `shipped=False` it trains its starting weights on the shop's labels too.
    """

    def __init__(self, seed: int = 0, shipped: bool = True, weights: Weights | None = None) -> None:
        self._seed = seed
        self._shipped = shipped
        self._given = weights

    def fit(self, signals: Signals) -> Self:
        self._centre = encoder_centre(signals.titles)
        self._measures = CartMeasures(signals, self._centre)
        with one_blas_thread():
            self._weights = self._given or self._starting_weights(signals)
            self._correction = learn_correction(self._weights, signals, self._measures, self._seed)
        return self

    def state(self) -> State:
        correction = self._correction.state() if self._correction else None
        return {"centre": self._centre, "weights": self._weights.state(), "correction": correction}

    def restore(self, signals: Signals, state: State) -> Self:
        self._centre = state["centre"]
        self._measures = CartMeasures(signals, self._centre)
        self._weights = Weights.restore(state["weights"])
        self._correction = Correction.restore(state["correction"]) if state["correction"] else None
        return self

    def detect(self, items: Indices) -> list[Detected]:
        """The bundles among these distinct products, likeliest first. They share no product."""
        if len(items) < 2:
            return []
        items = np.sort(items)
        bundles = []
        with one_blas_thread():
            likely = self._pair_probabilities(items)
        for found in candidates_in(likely):
            confidences = self._confidences(found.measures)
            for at in choose(found, confidences):
                members = tuple(items[found.members[at]].tolist())
                bundles.append(Detected(members, round(float(confidences[at]), 3)))
        return sorted(bundles, key=lambda bundle: (-bundle.confidence, bundle.items))

    def _starting_weights(self, signals: Signals) -> Weights:
        if self._shipped:
            return shipped_weights(signals.titles.encoder.name)
        return train_weights([signals], self._seed)

    def _pair_probabilities(self, items: Indices) -> Floats:
        cart = self._measures.of(items)
        correction = self._correction.pair_logits(cart) if self._correction else 0
        return probabilities(pair_logits(self._weights.pairs, cart) + correction, len(items))

    def _confidences(self, measures: Floats) -> Floats:
        correction = self._correction.networks.sets(measures) if self._correction else 0
        return sigmoid(self._weights.sets(measures) + correction)
