"""Which kinds of product go together, learned from the title vectors of labelled pairs."""

from typing import NamedTuple

import numpy as np

from goeswith.data import Floats, Mask
from goeswith.detection.network import sigmoid
from goeswith.text.tfidf import unit_rows

INTENT_AXES = 64
INTENT_RIDGE = 0.0013
HABIT_AXES = 64
HABIT_CAUTION = 2.0
HABIT_STEPS = 12


class VectorPairs(NamedTuple):
    first: Floats
    second: Floats
    offsets: Floats  # logits, from what was known before
    targets: Floats
    weights: Floats

    def only(self, kept: Mask) -> "VectorPairs":
        return VectorPairs(*(column[kept] for column in self))


class Affinity(NamedTuple):
    """Places products on a few axes. A pair scores the signed dot product of its two places."""

    axes: Floats
    origin: Floats
    signs: Floats
    by_angle: bool  # whether only the direction of a place counts

    def between(self, first: Floats, second: Floats) -> Floats:
        """The score of each row of `first` with the same row of `second`."""
        return np.vecdot(self._places(first) * self.signs, self._places(second))

    def among(self, vectors: Floats) -> Floats:
        """The score of each row with each other."""
        places = self._places(vectors)
        return places * self.signs @ places.T

    def _places(self, vectors: Floats) -> Floats:
        places = vectors @ self.axes - self.origin
        return unit_rows(places) if self.by_angle else places


def shared_intent(pairs: VectorPairs) -> Affinity:
    """Canonical correlation: the axes on which the two products of a bundled pair agree."""
    bundled = pairs.only(pairs.targets > 0)
    shares = (bundled.weights / bundled.weights.sum())[:, None]
    centre = (shares * (bundled.first + bundled.second)).sum(axis=0) / 2
    first, second = ((side - centre) * np.sqrt(shares) for side in bundled[:2])
    spreads, turn = np.linalg.eigh((first.T @ first + second.T @ second) / 2)
    whiten = turn / np.sqrt(spreads + INTENT_RIDGE)
    across = first.T @ second
    agreements, axes = np.linalg.eigh(whiten.T @ (across + across.T) / 2 @ whiten)
    axes = (whiten @ axes * agreements.clip(0) ** 0.7)[:, -INTENT_AXES:].astype(np.float32)
    return Affinity(axes, centre.astype(np.float32) @ axes, np.ones(axes.shape[1], "f"), True)


def habits(pairs: VectorPairs) -> Affinity:
    """A bilinear correction to the offsets: which kinds this shop bundles more, or less."""
    from scipy.optimize import minimize

    squares = (pairs.first**2 + pairs.second**2)[:, :HABIT_AXES]
    spreads = np.sqrt(squares.sum(axis=0) / (2 * len(squares) + 1) + 1e-4)
    scale = np.eye(pairs.first.shape[1], len(spreads) + 1, dtype=np.float32)
    scale *= np.r_[(spreads * spreads.sum()) ** -0.5, 0]
    # The last coordinate is constant, so that a product can count alone, as seldom bundled.
    origin = np.r_[np.zeros(len(spreads)), -0.5].astype(np.float32)
    first, second = (side @ scale - origin for side in pairs[:2])
    shape = (len(origin), len(origin))

    def cost(flat: Floats) -> tuple[float, Floats]:
        logits = pairs.offsets + np.vecdot(first @ flat.reshape(shape).astype(np.float32), second)
        errors = (pairs.weights * (sigmoid(logits) - pairs.targets)).astype(np.float32)
        slope = (first * errors[:, None]).T @ second
        loss = np.sum(pairs.weights * (np.logaddexp(0, logits) - pairs.targets * logits))
        penalty = HABIT_CAUTION * flat
        return loss + np.sum(penalty * flat) / 2, (slope + slope.T).ravel() / 2 + penalty

    start = np.zeros(shape).ravel()
    best = minimize(cost, start, jac=True, method="L-BFGS-B", options={"maxiter": HABIT_STEPS}).x
    strengths, axes = np.linalg.eigh(best.reshape(shape).astype(np.float32))
    axes *= np.sqrt(np.abs(strengths))
    return Affinity(scale @ axes, origin @ axes, np.sign(strengths), False)
