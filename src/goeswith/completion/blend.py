"""A small network that turns the evidence on a pair of products into the weight of their link."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np

from goeswith.data import Floats
from goeswith.signals.adam import Adam

SHIPPED = Path(__file__).with_name("blend.npz")
_HIDDEN = (32, 16)
_DECAY = 0.02


@dataclass(frozen=True)
class Blend:
    """It corrects the first feature, a rough score, so that untrained it is already of use.

    Under `constrain`, more evidence never lowers a weight, however unlike the training shops a
    shop is: even hidden units only rise with evidence, and odd ones only fall.
    """

    layers: Sequence[Floats]  # the last column of each is its bias

    @classmethod
    def untrained(cls, features: int, rng: np.random.Generator) -> Self:
        layers = [
            rng.normal(0, inputs**-0.5 * (outputs > 1), (outputs, inputs + 1)).astype(np.float32)
            for inputs, outputs in pairwise([features, *_HIDDEN, 1])
        ]
        layers[-1] += 0.01 * _directions(_HIDDEN[-1] + 1)
        return cls(layers)

    @classmethod
    def load(cls, path: Path = SHIPPED) -> Self:
        with np.load(path) as arrays:
            return cls(list(arrays.values()))

    def save(self, path: Path = SHIPPED) -> None:
        np.savez(path, *self.layers)

    def constrain(self, free: int) -> None:
        """Zero the weights of a wrong sign. The last `free` features are context, not evidence."""
        for depth, layer in enumerate(self.layers):
            bound = layer[:, :-1] if depth else layer[:, : -1 - free]
            signs = _directions(len(layer))[:, None] * (_directions(bound.shape[1]) if depth else 1)
            bound[bound * signs < 0] = 0

    def activations(self, features: Floats) -> list[Floats]:
        """The input, a column for each pair, and each layer's output; the last is log weights."""
        outputs = [features]
        for layer in self.layers:
            output = layer[:, :-1] @ outputs[-1]
            output += layer[:, -1:]
            outputs.append(np.maximum(output, 0, out=output) if len(layer) > 1 else output)
        outputs[-1] += features[0]
        return outputs

    def gradients(self, activations: list[Floats], slopes: Floats) -> list[Floats]:
        """Each layer's gradient, given the loss's slope in each pair's log weight."""
        gradients, slopes = [], slopes[None]
        for depth in reversed(range(len(self.layers))):
            inputs = activations[depth]
            gradients.append(np.column_stack([slopes @ inputs.T, slopes.sum(axis=1)]))
            if depth:
                slopes = (self.layers[depth][:, :-1].T @ slopes) * (inputs > 0)
        return gradients[::-1]

    def descended(
        self,
        gradients: Callable[[Self], list[Floats]],
        steps: int,
        rate: float,
        free: int | None = None,
    ) -> Self:
        """A copy after some steps of AdamW, with its signs constrained if `free` is given."""
        blend = type(self)([layer.copy() for layer in self.layers])
        adam = Adam(blend.layers, forgetting=0.01)
        for step in range(1, steps + 1):
            for layer, move in zip(blend.layers, adam.moves(gradients(blend)), strict=True):
                layer -= rate * (1 - step / steps) * (move + _DECAY * layer)
            if free is not None:
                blend.constrain(free)
        return blend


def _directions(units: int) -> Floats:
    return np.where(np.arange(units) % 2, -1, 1).astype(np.float32)
