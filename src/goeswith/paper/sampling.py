"""Drawing negatives and batches."""

from collections.abc import Iterator

import numpy as np

from goeswith.data import Indices, Sparse


class Sampler:
    """The observed pairs of a 0/1 matrix, and uniform draws from what a row lacks."""

    def __init__(self, observed: Sparse, rng: np.random.Generator) -> None:
        observed = observed.sorted_indices()
        self.rng, self.width, self._starts = rng, observed.shape[1], observed.indptr
        degrees = np.diff(observed.indptr)
        self.rows = np.repeat(np.arange(len(degrees)), degrees)
        self.columns = observed.indices.astype(np.int64)
        self.unobserved = self.width - degrees
        # For each observed column, the unobserved ones before it: sorted, so it can be searched.
        gaps = self.columns - (np.arange(observed.nnz) - self._starts[self.rows])
        self._keys = self.rows * (self.width + 1) + gaps

    def negatives(self, rows: Indices) -> Indices:
        """An unobserved column for each row, without rejection. A full row gets its last column."""
        nth = self.rng.integers(np.maximum(self.unobserved[rows], 1))
        passed = np.searchsorted(self._keys, rows * (self.width + 1) + nth, side="right")
        return np.minimum(nth + passed - self._starts[rows], self.width - 1)

    def triples(self, pairs: Indices) -> Indices:
        """Three rows: for each of these observed pairs its row, its column and a negative."""
        rows = self.rows[pairs]
        return np.stack([rows, self.columns[pairs], self.negatives(rows)])

    def epoch(self, batch: int, negatives: int = 1) -> Iterator[Indices]:
        """Batches of triples, in which each observed pair comes once for each of its negatives."""
        triples = self.triples(np.tile(np.arange(len(self.rows)), negatives))
        return (triples[:, some] for some in batches(triples.shape[1], batch, self.rng))


def batches(count: int, size: int, rng: np.random.Generator) -> list[Indices]:
    """The numbers below `count`, shuffled and cut up."""
    return np.split(rng.permutation(count), range(size, count, size))
