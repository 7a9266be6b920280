"""Adam's step directions, for the small networks that NumPy alone trains."""

from collections.abc import Iterable, Sequence

import numpy as np

from goeswith.data import Floats


class Adam:
    """`forgetting` is the share of its mean squared slope that each step replaces."""

    def __init__(self, weights: Sequence[Floats], forgetting: float) -> None:
        self._moments = [(np.zeros_like(part), np.zeros_like(part)) for part in weights]
        self._forgetting = forgetting
        self._step = 0

    def moves(self, slopes: Iterable[Floats]) -> list[Floats]:
        """For each array of weights, what to take off it at a rate of 1."""
        self._step += 1
        filled, squares_filled = 1 - 0.9**self._step, 1 - (1 - self._forgetting) ** self._step
        moves = []
        for slope, (mean, square) in zip(slopes, self._moments, strict=True):
            mean += 0.1 * (slope - mean)
            square += self._forgetting * (slope**2 - square)
            moves.append(mean / filled / (np.sqrt(square / squares_filled) + 1e-8))
        return moves
