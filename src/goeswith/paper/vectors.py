"""Pre-trained item vectors, and the matrices that the methods learn from."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from goeswith.data import GUEST, Catalogue, Floats, Indices, Shop, Sparse, Vocabulary


@dataclass(frozen=True, eq=False)
class ItemVectors:
    ids: Vocabulary
    vectors: Floats

    def of(self, catalogue: Catalogue) -> Floats:
        """A row for each product. One that pre-training never met gets a short random vector."""
        shape = (len(catalogue), self.vectors.shape[1])
        rows = np.random.default_rng(0).normal(0, self.vectors.std() / 10, shape)
        known = [item for item in catalogue.ids if item in self.ids]
        rows[catalogue.ids.numbers(known)] = self.vectors[self.ids.numbers(known)]
        return rows.astype(np.float32)


def pair_matrix(rows: Indices, columns: Indices, shape: tuple[int, int]) -> Sparse:
    """Ones at these places, however often a place is given."""
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape).sign()


def user_bundles(shop: Shop) -> Sparse:
    bought, shape = shop.bundle_orders, (len(shop.customers), len(shop.bundles))
    return pair_matrix(bought.customers, bought.bundles, shape)


def user_items(shop: Shop) -> Sparse:
    lines = shop.orders.baskets.tocoo()
    buyers = shop.orders.customers[lines.row]
    known, shape = buyers != GUEST, (len(shop.customers), len(shop.catalogue))
    return pair_matrix(buyers[known], lines.col[known], shape)


def training_bundles(shop: Shop) -> Sparse:
    """What completion learns from. A shop without bundles has its orders stand in for them."""
    sets = shop.bundle_items if shop.bundles else shop.orders.baskets
    return sets[np.diff(sets.indptr) > 1]


def row_means(matrix: Sparse) -> Sparse:
    """The matrix that averages, for each row, the vectors of its columns."""
    scale = 1 / np.maximum(matrix.sum(axis=1), 1)
    return sparse.csr_array(matrix * scale[:, None], dtype=np.float32)
