"""EASE (Steck, 2019): each column of a matrix as a ridge regression on the others."""

import numpy as np

from goeswith.data import Floats

_ROWS_PER_STEP = 256


def ease(gram: Floats, penalty: float) -> Floats:
    """Weights with a zero diagonal: entry (i, j) is what holding i adds to the score of j.

    `gram` is XᵀX, and a float32 one is overwritten. Time is cubic in its side, so pass a popular
    core of a few thousand columns, never a whole catalogue.
    """
    from scipy.linalg import lapack

    if not len(gram):
        return gram
    gram = np.ascontiguousarray(gram, np.float32)
    gram[np.diag_indices_from(gram)] += penalty
    # The transpose is the same matrix in Fortran order, which LAPACK inverts without a copy.
    factor, failed = lapack.spotrf(gram.T, overwrite_a=True)
    if failed:
        raise np.linalg.LinAlgError("The EASE penalty is too small for these counts.")
    weights = lapack.spotri(factor, overwrite_c=True)[0].T
    diagonal = weights.diagonal().copy()
    # LAPACK fills the lower triangle only. Mirroring it in steps avoids a second full matrix.
    for start in range(0, len(weights), _ROWS_PER_STEP):
        rows = slice(start, start + _ROWS_PER_STEP)
        weights[rows, start:] += weights[start:, rows].T
    weights /= -diagonal
    np.fill_diagonal(weights, 0)
    return weights
