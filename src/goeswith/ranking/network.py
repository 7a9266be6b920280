"""A network with one hidden layer, which learns to put the bundle that was bought first."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from goeswith.data import Floats

HIDDEN = 96
LISTS_A_STEP = 64
EPOCHS = 10
RATE = 0.01
DECAY = 0.1
NEW_SHARE = 0.15


@dataclass(frozen=True)
class Network:
    names: list[str]  # of the clues, in order
    hidden: Floats  # clues by units
    bias: Floats
    output: Floats
    direct: Floats  # the weight of each clue, beside the hidden layer

    def __call__(self, clues: Floats) -> Floats:
        """Score rows of clues."""
        return self.units(clues) @ self.output + clues @ self.direct

    def units(self, clues: Floats) -> Floats:
        units = clues @ self.hidden
        units += self.bias
        return np.maximum(units, 0, out=units)


@dataclass(frozen=True)
class Lessons:
    """Lists of bundles, in each of which a customer went on to buy some."""

    names: list[str]
    clues: Floats  # lists by bundles by clues
    wanted: Floats  # lists by bundles: the weight of each purchase, and 0 for its rivals
    offsets: Floats  # added to scores, to undo the bias of sampling; -inf for an empty place
    from_sales: Floats  # 1 for each clue that a new bundle lacks


def train(lessons: Lessons, start: Mapping[str, float], rng: np.random.Generator) -> Network:
    """Minimise the softmax loss by AdamW, from a linear score with the weights `start`."""
    count, _, width = lessons.clues.shape
    mean = lessons.clues.mean((0, 1), np.float64).astype(np.float32)
    spread = np.maximum(lessons.clues.std((0, 1), np.float64), 0.05).astype(np.float32)
    weights = [
        rng.standard_normal((width, HIDDEN), np.float32) * (3 * width) ** -0.5,
        np.zeros(HIDDEN, np.float32),
        np.zeros(HIDDEN, np.float32),
        np.array([start.get(name, 0) for name in lessons.names], np.float32) * spread,
    ]
    network = Network(lessons.names, *weights)
    momenta, squares = ([np.zeros_like(weight) for weight in weights] for _ in range(2))
    order = np.concatenate([rng.permutation(count) for _ in range(EPOCHS)])
    batches = np.array_split(order, max(len(order) // LISTS_A_STEP, 1))
    for step, lists in enumerate(batches, 1):
        clues = lessons.clues[lists]
        # Some bundles pass for new, so that one network can rank the sold among the unsold.
        clues[rng.random(clues.shape[:2]) < NEW_SHARE] *= 1 - lessons.from_sales
        slopes = _slopes(
            network, (clues - mean) / spread, lessons.wanted[lists], lessons.offsets[lists]
        )
        rate = RATE * (1 - (step - 1) / len(batches))
        for weight, slope, momentum, square in zip(weights, slopes, momenta, squares, strict=True):
            momentum += 0.1 * (slope - momentum)
            square += 0.001 * (slope**2 - square)
            move = momentum / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)
            weight -= rate * (move + DECAY * weight)
    hidden = network.hidden / spread[:, None]
    return Network(
        lessons.names, hidden, network.bias - mean @ hidden, network.output, network.direct / spread
    )


def _slopes(network: Network, clues: Floats, wanted: Floats, offsets: Floats) -> list[Floats]:
    """The loss's gradient for each of the network's fields."""
    rows = clues.reshape(-1, clues.shape[2])
    units = network.units(rows)
    scores = (units @ network.output + rows @ network.direct).reshape(wanted.shape) + offsets
    odds = np.exp(scores - scores.max(1, keepdims=True))
    errors = (odds * (wanted.sum(1) / odds.sum(1))[:, None] - wanted).ravel() / len(wanted)
    inner = (units > 0) * errors[:, None]
    return [
        rows.T @ inner * network.output,
        inner.sum(0) * network.output,
        errors @ units,
        errors @ rows,
    ]
