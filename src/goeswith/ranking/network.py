"""A network with one hidden layer, which learns to put first the bundles that were bought."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from goeswith.data import Floats
from goeswith.signals.adam import Adam

HIDDEN = 96
LISTS_A_STEP = 64
EPOCHS = 8
RATE = 0.01
DECAY = 0.05
NEW_SHARE = 0.2  # of bundles pass for new, so that the unsold can be ranked among the sold


@dataclass(frozen=True)
class Lessons:
    """Lists of bundles, in each of which a customer went on to buy some."""

    names: list[str]  # of the clues
    clues: Floats  # lists by bundles by clues
    wanted: Floats  # lists by bundles: 1 for a purchase, 0 for its rivals
    offsets: Floats  # added to scores, to undo the bias of sampling; -inf for an empty place
    from_sales: Floats  # 1 for each clue that a new bundle lacks


@dataclass(frozen=True)
class Network:
    names: list[str]  # of the clues, in order
    lowest: Floats  # a clue beyond what the lessons showed counts as their nearest value
    highest: Floats
    hidden: Floats  # clues by units
    bias: Floats
    output: Floats
    direct: Floats  # the weight of each clue, beside the hidden layer

    def __call__(self, clues: Floats) -> Floats:
        """Score rows of clues."""
        clues = np.clip(clues, self.lowest, self.highest)
        return self._units(clues) @ self.output + clues @ self.direct

    def slopes(self, clues: Floats, wanted: Floats, offsets: Floats) -> list[Floats]:
        """The softmax loss's gradient for `hidden`, `bias`, `output` and `direct`."""
        rows = clues.reshape(-1, len(self.names))
        units = self._units(rows)
        scores = (units @ self.output + rows @ self.direct).reshape(wanted.shape) + offsets
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        expected = odds * (wanted.sum(axis=1) / odds.sum(axis=1))[:, None]
        errors = (expected - wanted).ravel() / len(wanted)
        active = (units > 0).astype(np.float32)
        return [
            (rows.T * errors) @ active * self.output,
            errors @ active * self.output,
            errors @ units,
            errors @ rows,
        ]

    def _units(self, clues: Floats) -> Floats:
        units = clues @ self.hidden
        units += self.bias
        return np.maximum(units, 0, out=units)


def train(lessons: Lessons, start: Mapping[str, float], rng: np.random.Generator) -> Network:
    """Learn by AdamW, from a linear score with the weights `start`."""

    def some_made_new(clues: Floats) -> Floats:
        clues[rng.random(clues.shape[:-1]) < NEW_SHARE] *= 1 - lessons.from_sales
        return clues

    count, _, width = lessons.clues.shape
    sample = some_made_new(lessons.clues[:, [0, -1]]).reshape(-1, width)
    mean, spread = sample.mean(axis=0), np.maximum(sample.std(axis=0), 0.05)
    weights = [
        rng.standard_normal((width, HIDDEN), np.float32) * (3 * width) ** -0.5,
        np.zeros(HIDDEN, np.float32),
        np.zeros(HIDDEN, np.float32),
        np.array([start.get(name, 0) for name in lessons.names], np.float32) * spread,
    ]
    network = Network(lessons.names, sample.min(axis=0), sample.max(axis=0), *weights)
    adam = Adam(weights, forgetting=0.001)
    order = np.concatenate([rng.permutation(count) for _ in range(EPOCHS)])
    batches = np.array_split(order, max(len(order) // LISTS_A_STEP, 1))
    for step, lists in enumerate(batches, 1):
        clues = (some_made_new(lessons.clues[lists]) - mean) / spread
        slopes = network.slopes(clues, lessons.wanted[lists], lessons.offsets[lists])
        rate = RATE * (1 - (step - 1) / len(batches))
        for weight, move in zip(weights, adam.moves(slopes), strict=True):
            weight -= rate * (move + DECAY * weight)
    # It learned on standardised clues. With that folded in, it takes them as they come.
    hidden = network.hidden / spread[:, None]
    bias = network.bias - mean @ hidden
    return replace(network, hidden=hidden, bias=bias, direct=network.direct / spread)
