"""Array types, and the few array operations that every task shares."""

from collections.abc import Hashable, Iterable, Sequence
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
    usable = np.isfinite(scores)
    if 0 < k < len(scores) // 256:
        # A sample's k-th score is a floor for the whole's, and far quicker to find among ties.
        usable &= scores >= np.sort(np.where(usable[::16], scores[::16], -np.inf))[-k]
    (kept,) = usable.nonzero()
    if 0 < k < len(kept):
        values = scores.take(kept)
        kept = kept[values >= np.partition(values, -k)[-k]]
    return kept.take((-scores.take(kept)).argsort(kind="stable")[:k])


def rows_of(matrix: Sparse) -> Indices:
    """The row of each stored value."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def refilled(matrix: Sparse, values: Floats | Mask) -> Sparse:
    """The same cells with these values, less those that are now zero."""
    data = values.astype(np.float32)
    filled = sparse.csr_array((data, matrix.indices.copy(), matrix.indptr.copy()), matrix.shape)
    filled.eliminate_zeros()
    return filled


def strongest(matrix: Sparse, k: int) -> Sparse:
    """Only the k highest values of each row."""
    values = matrix.data.copy()
    for row in np.flatnonzero(np.diff(matrix.indptr) > k):
        own = values[matrix.indptr[row] : matrix.indptr[row + 1]]
        own[np.argsort(-own, kind="stable")[k:]] = 0
    return refilled(matrix, values)


def gathered(matrix: Sparse, rows: Indices) -> tuple[Indices, Indices]:
    """Where these rows' values are stored, and how many each has; quicker than indexing."""
    starts = matrix.indptr.take(rows)
    sizes = matrix.indptr.take(rows + 1) - starts
    cells = (starts - sizes.cumsum() + sizes).repeat(sizes)
    cells += np.arange(len(cells))
    return cells, sizes


def numbered(keys: Iterable[Hashable]) -> Indices:
    """A number for each key, the same for equal keys; 0 for an empty one."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(k, len(numbers) + 1) if k else 0 for k in keys], np.int32)


def contained(rows: Sparse, members: Sparse) -> Sparse:
    """For each row of products, ones for the bundles that it holds entirely."""
    counts = np.bincount(rows.indices, minlength=rows.shape[1])
    rarest_first = members.indices[np.lexsort((counts[members.indices], rows_of(members)))]
    bundles = np.flatnonzero(np.diff(members.indptr)).astype(np.int32)
    # Only rows with a bundle's rarest product can hold it, and few survive the next.
    row, place = rows[:, rarest_first[members.indptr[bundles]]].tocoo().coords
    bundle = bundles[place]
    upcoming, holds = members.indptr[bundle] + 1, np.ones(len(row), np.float32)
    live = np.arange(len(row))
    while len(live := live[upcoming[live] < members.indptr[bundle[live] + 1]]):
        holds[live] = rows[row[live], rarest_first[upcoming[live]]] != 0
        upcoming[live] += 1
        live = live[holds[live] > 0]
    table = sparse.csr_array((holds, (row, bundle)), (rows.shape[0], members.shape[0]))
    table.eliminate_zeros()
    return table


def overlaps(matrix: Sparse, first: Indices, second: Indices) -> Indices:
    """How many columns each of the first rows shares with each of the second."""
    held = [row_of(matrix, row) for row in second.tolist()]
    columns = np.concatenate([matrix.indices[:0], *held], dtype=np.intp)
    ends = np.cumsum([0, *map(len, held)])
    counts, marked = np.zeros((len(first), len(ends)), int), np.zeros(matrix.shape[1], bool)
    for before, row in zip(counts, first.tolist(), strict=True):
        own = row_of(matrix, row).astype(np.intp)
        marked[own] = True
        before[:] = marked.take(columns).nonzero()[0].searchsorted(ends)
        marked[own] = False
    return counts[:, 1:] - counts[:, :-1]
