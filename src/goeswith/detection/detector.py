"""The default detector."""

from typing import Self

import numpy as np

from goeswith.data import Floats, Indices, State
from goeswith.detection.carts import CartMeasures, encoder_centre
from goeswith.detection.learning import correct_weights, train_weights
from goeswith.detection.network import sigmoid
from goeswith.detection.protocol import Detected
from goeswith.detection.subsets import candidates, choose, parts
from goeswith.detection.weights import Weights, first_logits, probabilities, shipped_weights
from goeswith.signals import Signals


class BundleDetector:
    """Judges every pair of a cart, then the subsets that those pairs suggest.

    It starts from the shipped weights, or from `weights`, and a shop's labels correct them.
    With `shipped=False` it trains its starting weights on the shop's labels instead.
    """

    def __init__(self, seed: int = 0, shipped: bool = True, weights: Weights | None = None) -> None:
        self._seed = seed
        self._shipped = shipped
        self._given = weights

    def fit(self, signals: Signals) -> Self:
        centre = encoder_centre(signals)
        self._measures = CartMeasures(signals, centre)
        if self._given or self._shipped:
            self._base = self._given or shipped_weights(centre)
            self._own = correct_weights(self._base, signals, self._measures, self._seed)
        else:
            self._base, self._own = train_weights([signals], self._seed), None
        return self

    def state(self) -> State:
        own = self._own and self._own.state()
        return {"centre": self._measures.centre, "base": self._base.state(), "own": own}

    def restore(self, signals: Signals, state: State) -> Self:
        self._measures = CartMeasures(signals, state["centre"])
        self._base = Weights.restore(state["base"])
        self._own = state["own"] and Weights.restore(state["own"])
        return self

    def detect(self, items: Indices) -> list[Detected]:
        """The bundles among these distinct products, likeliest first. They share no product."""
        if len(items) < 2:
            return []
        items = np.sort(items)
        likely = self._pair_probabilities(items)
        bundles = []
        for part in parts(likely):
            found = candidates(likely[part][:, part])
            confidences = self._confidences(found.measures)
            for at in choose(found, confidences):
                members = items[part[found.members[at]]]
                bundles.append(Detected(tuple(members.tolist()), round(float(confidences[at]), 3)))
        return sorted(bundles, key=lambda bundle: (-bundle.confidence, bundle.items))

    def _pair_probabilities(self, items: Indices) -> Floats:
        cart = self._measures.of(items)
        correction = self._own.pair_logits(cart) if self._own else 0
        return probabilities(first_logits(self._base, cart) + correction, len(items))

    def _confidences(self, measures: Floats) -> Floats:
        correction = self._own.sets(measures) if self._own else 0
        return sigmoid(self._base.sets(measures) + correction)
