"""ItemKNN, for completion and for ranking."""

from typing import Any, Self

import numpy as np
from scipy import sparse

from goeswith.data import Floats, Indices, Query, Sparse, row_of
from goeswith.paper.vectors import ItemVectors, row_means, training_bundles, user_bundles
from goeswith.signals import Signals
from goeswith.text.tfidf import unit_rows

_BLOCK = 1024


def neighbours(vectors: Floats | Sparse, k: int) -> Sparse:
    """Row j holds cos(i, j) for each i that has j among its k nearest others."""
    count = vectors.shape[0]
    # A sparse matrix holds only ones, so the roots of its means make unit rows.
    unit = unit_rows(vectors) if isinstance(vectors, np.ndarray) else row_means(vectors).sqrt()
    blocks = []
    for start in range(0, count, _BLOCK):
        cosines: Any = unit[start : start + _BLOCK] @ unit.T
        cosines = cosines.toarray() if sparse.issparse(cosines) else cosines
        np.fill_diagonal(cosines[:, start:], -np.inf)
        nearest = np.argpartition(-cosines, min(k, count - 1))[:, : min(k, count - 1)]
        kept = np.zeros_like(cosines)
        np.put_along_axis(kept, nearest, np.take_along_axis(cosines, nearest, 1), 1)
        blocks.append(sparse.csr_array(kept))
    return sparse.csr_array(sparse.vstack(blocks).T)


class _Knn:
    _neighbours: Sparse

    def __init__(self, k: int = 10, vectors: ItemVectors | None = None) -> None:
        self.k, self.vectors = k, vectors

    def _votes(self, context: Indices, candidates: Indices) -> Floats:
        return self._neighbours[context].sum(axis=0)[candidates]


class ItemKnn(_Knn):
    """Without pre-training, an item's vector is its column of the bundle-item matrix."""

    def fit(self, signals: Signals) -> Self:
        shop = signals.shop
        vectors = self.vectors.of(shop.catalogue) if self.vectors else training_bundles(shop).T
        self._neighbours = neighbours(vectors, self.k)
        return self

    def score(self, query: Query, candidates: Indices) -> Floats:
        return self._votes(query.items, candidates)


class BundleKnn(_Knn):
    """Without pre-training, a bundle's vector is its row of the bundle-item matrix."""

    def fit(self, signals: Signals) -> Self:
        shop = signals.shop
        vectors = shop.bundle_items
        if self.vectors:
            vectors = row_means(vectors) @ self.vectors.of(shop.catalogue)
        self._neighbours, self._bought = neighbours(vectors, self.k), user_bundles(shop)
        return self

    def score(self, query: Query, candidates: Indices) -> Floats:
        if query.customer is None:
            return np.zeros(len(candidates))
        return self._votes(row_of(self._bought, query.customer), candidates)
