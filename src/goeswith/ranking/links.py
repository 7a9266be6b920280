"""The sparse arithmetic that ties products and bundles to bundles."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from goeswith.data import Floats, Indices, Sparse
from goeswith.workers import in_runs

CELLS_AT_ONCE = 500_000
STRONGEST = 300  # links kept for each row
SHRINK = 5  # added to counts, so that a link between rarities is weak


def rows_of(matrix: Sparse) -> Indices:
    """The row of each stored value."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def refilled(matrix: Sparse, values: Floats) -> Sparse:
    """The same cells with these values, less those that are now zero."""
    data = values.astype(np.float32)
    filled = sparse.csr_array((data, matrix.indices.copy(), matrix.indptr.copy()), matrix.shape)
    filled.eliminate_zeros()
    return filled


def whole(rows: Sparse, members: Sparse) -> Sparse:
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


def in_parts(rows: Indices, width: int) -> Iterator[Indices]:
    """These rows in runs so short that a dense table `width` wide stays small."""
    return in_runs(rows, max(CELLS_AT_ONCE // max(width, 1), 1))


def cosines(
    sources: Sparse, targets: Sparse, fewest: int = 1, rates: Floats | None = None
) -> Sparse:
    """Tie each row of `sources` to the columns of `targets` that it meets most. Both are 0 or 1.

    A tie needs `fewest` meetings. With `rates`, a target's chance of meeting a source once, only
    meetings beyond chance count.
    """
    counts, target_counts = np.diff(sources.indptr), targets.sum(axis=0)
    blocks = [sparse.csr_array((0, targets.shape[1]), dtype=np.float32)]
    for rows in in_parts(np.arange(len(counts)), targets.shape[1] // 8):
        met = sources[rows] @ targets
        own = counts[rows][rows_of(met)]
        excess = met.data if rates is None else np.maximum(met.data - own * rates[met.indices], 0)
        scale = np.sqrt((own + SHRINK) * (target_counts[met.indices] + SHRINK))
        blocks.append(_strongest(refilled(met, (met.data >= fewest) * excess / scale)))
    return sparse.vstack(blocks, format="csr")


def _strongest(links: Sparse) -> Sparse:
    for row in np.flatnonzero(np.diff(links.indptr) > STRONGEST):
        values = links.data[links.indptr[row] : links.indptr[row + 1]]
        values[np.argsort(-values, kind="stable")[STRONGEST:]] = 0
    links.eliminate_zeros()
    return links


def mean_over(weights: Sparse, links: Sparse) -> Floats:
    """For each row of weights, the weighted mean of the rows of `links`, as a dense table."""
    totals = np.bincount(rows_of(weights), weights.data, weights.shape[0]).astype(np.float32)
    return (weights @ links).toarray() / np.maximum(totals, 1e-6)[:, None]


def unit_weighted(rows: Sparse, weights: Floats) -> Sparse:
    """Each stored cell with its column's weight, and each row scaled to unit length."""
    values, row = weights[rows.indices], rows_of(rows)
    return refilled(rows, values / np.sqrt(np.bincount(row, values**2))[row])


def main_axes(matrix: Sparse, count: int) -> Floats:
    """Columns by the `count` leading right singular vectors, roughly: by subspace iteration."""
    axes = np.random.default_rng(0).standard_normal((matrix.shape[1], count + 10), np.float32)
    for _ in range(4):
        axes = matrix.T @ (matrix @ axes)
        # Orthonormal, strongest first. The small eigenproblem is far quicker than a tall QR.
        wide = axes.astype(np.float64)
        strengths, turn = np.linalg.eigh(wide.T @ wide)
        real = np.flatnonzero(strengths > strengths[-1] * 1e-10)[::-1]
        if not len(real):
            break
        axes = axes @ (turn[:, real] / np.sqrt(strengths[real])).astype(np.float32)
    return np.ascontiguousarray(axes[:, :count])
