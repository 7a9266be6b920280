"""A very small neural network that corrects a logit. NumPy alone trains and runs it."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from goeswith.data import Floats

HIDDEN = 24
PASSES = 12
LEAST_STEPS = 300
BATCH = 256
RATE = 0.01
# Inputs are of about unit size already, so a rare one is not blown up to match the others.
_LEAST_SCALE = 0.2


class Examples(NamedTuple):
    inputs: Floats
    offsets: Floats  # the logits to correct
    targets: Floats
    weights: Floats


class Network(NamedTuple):
    """One layer of rectified units, whose first unit is left linear."""

    inner: Floats
    biases: Floats
    outer: Floats

    @classmethod
    def restore(cls, arrays: Iterable[ArrayLike]) -> "Network":
        return cls(*(np.asarray(array, np.float32) for array in arrays))

    def __call__(self, inputs: Floats) -> Floats:
        return self.units(inputs) @ self.outer

    def units(self, inputs: Floats) -> Floats:
        units = inputs @ self.inner + self.biases
        np.maximum(units[:, 1:], 0, out=units[:, 1:])
        return units


def sigmoid(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def train_network(examples: Examples, caution: float, rng: np.random.Generator) -> Network:
    """Minimise the summed log loss plus `caution` times half the squared weights, by Adam.

    The penalty does not grow with the data, so few examples leave the offsets almost as they are.
    """
    inputs, offsets, targets, weights = examples
    centre, spread = inputs.mean(axis=0), inputs.std(axis=0)
    # An input that never varied, such as the category in a shop with none, must stay unheard.
    scale = (spread > 1e-6) / np.maximum(spread, _LEAST_SCALE)
    scaled = (inputs - centre) * scale
    inner = rng.normal(0, 0.5 / np.sqrt(len(scale)), (len(scale), HIDDEN))
    network = Network(inner, np.zeros(HIDDEN), rng.normal(0, 0.1, HIDDEN))
    means, squares = ([np.zeros_like(part) for part in network] for _ in range(2))
    steps = max(PASSES * len(scaled) // BATCH, LEAST_STEPS)
    for step, rows in enumerate(rng.integers(len(scaled), size=(steps, BATCH)), 1):
        batch = scaled[rows]
        units = network.units(batch)
        errors = sigmoid(offsets[rows] + units @ network.outer) - targets[rows]
        errors *= weights[rows] * len(scaled) / BATCH
        back = np.outer(errors, network.outer) * (units != 0)
        slopes = (batch.T @ back, back.sum(axis=0), errors @ units)
        rate = RATE * (1 - step / steps) * np.sqrt(1 - 0.99**step) / (1 - 0.9**step)
        for part, slope, mean, square in zip(network, slopes, means, squares, strict=True):
            slope += caution * part
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            part -= rate * mean / (np.sqrt(square) + 1e-8)
    inner = network.inner * scale[:, None]
    return Network.restore([inner, network.biases - centre @ inner, network.outer])
