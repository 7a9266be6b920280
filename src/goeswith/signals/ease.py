"""EASE (Steck, 2019): each column of a matrix as a ridge regression on the others."""

import numpy as np

from goeswith.data import Floats


def ease(gram: Floats, penalty: float) -> Floats:
    """Weights with a zero diagonal: entry (i, j) is what holding i adds to the score of j.

    `gram` is XᵀX. Time is cubic in its side, so pass a popular core, never a whole catalogue.
    """
    weights = np.linalg.inv(gram + penalty * np.eye(len(gram), dtype=gram.dtype))
    weights /= -weights.diagonal()
    np.fill_diagonal(weights, 0)
    return weights
