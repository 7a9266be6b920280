"""Array types, and the few array operations that every task shares."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Indices: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Times: TypeAlias = NDArray[np.datetime64]
Sparse: TypeAlias = sparse.csr_array

# What a fitted part saves: JSON values, numeric arrays and CSR arrays, in nested dicts and lists.
State: TypeAlias = dict[str, Any]


def incidence(rows: Iterable[Sequence[int] | Indices], width: int) -> Sparse:
    """A 0/1 matrix with one row for each set of column numbers."""
    rows = list(rows)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    columns = np.fromiter(chain.from_iterable(rows), np.int32, starts[-1])
    ones = np.ones(len(columns), np.float32)
    matrix = sparse.csr_array((ones, columns, starts), shape=(len(rows), width))
    matrix.sum_duplicates()
    matrix.data[:] = 1
    return matrix


def row_of(matrix: Sparse, row: int) -> Indices:
    """The column numbers stored in one row; far quicker than indexing the matrix."""
    return matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]


def top_k(scores: Floats, k: int) -> Indices:
    """Positions of the k highest finite scores, best first; a tie goes to the earlier position."""
    kept = np.flatnonzero(np.isfinite(scores))
    if 0 < k < len(kept):
        kept = kept[scores[kept] >= np.partition(scores[kept], -k)[-k]]
    return kept[np.argsort(-scores[kept], kind="stable")[:k]]
