"""The further features that a shop has once many customers have bought its bundles."""

import numpy as np
from scipy import sparse

from goeswith.data import Floats, Sparse, top_k
from goeswith.data.arrays import refilled, rows_of
from goeswith.ranking.features import BundleFeatures, Features, Histories
from goeswith.signals.ease import ease
from goeswith.text.tfidf import tfidf, unit_rows
from goeswith.workers import one_blas_thread

PANEL = 50_000  # customers whose histories are studied
CORE = 1000  # the most-bought bundles, and as many products, are regressed on each other
L2_PENALTY = 5.0
PRODUCT_FACTORS, BUNDLE_FACTORS = 48, 16

# The features that are zero for a bundle until somebody buys it.
FROM_SALES = ("buyers", "peers", "ease", "buyers_products", "buyer_factors")


class Collaborative:
    def __init__(self, features: BundleFeatures) -> None:
        self._features = features
        # Buyers of bundles come first, should there be more customers than places.
        panel = features.histories(top_k(np.sign(np.diff(features.purchases.indptr)) * 1.0, PANEL))
        size, buyers = panel.bought.shape[0], panel.bought.sum(axis=0)
        product_buyers = panel.ordered.sign().sum(axis=0)
        self._product_idf = np.log((size + 2) / (product_buyers + 1), dtype=np.float32)
        self._bundle_idf = np.log((size + 2) / (buyers + 1), dtype=np.float32)
        self._contents = tfidf(features.members)
        self._containing = sparse.csr_array(self._contents.T)
        bundles, products = self._weighted(panel)
        self._of_bundles = self._describe_bundles(products, product_buyers)
        buying = np.flatnonzero(np.diff(bundles.indptr))

        self._core, self._core_products = top_k(buyers, CORE), top_k(product_buyers, CORE)
        table = self._regressors(bundles, products)[buying]
        weights = ease((table.T @ table).toarray(), L2_PENALTY)[:, : len(self._core)]
        self._ease = np.ascontiguousarray(100 * weights / self._bundle_idf[self._core])

        # How products go together, in histories and in bundles.
        self._axes = _factors(sparse.vstack([products, self._contents], "csr"), PRODUCT_FACTORS)
        self._content_factors = self._contents @ self._axes
        self._content_directions = unit_rows(self._content_factors)
        tastes = np.hstack(self._customer_factors(bundles, products))
        self._usual = tastes[buying].mean(axis=0)
        self._of_buyers = panel.bought.T @ (tastes - self._usual) / (buyers[:, None] + 3)

        # How bundles share buyers, with best-sellers held back.
        damping = 1 / np.sqrt(buyers + 5)
        shares = sparse.csr_array(_unit(panel.bought, np.ones_like(buyers)) * damping)
        factors = _factors(shares, BUNDLE_FACTORS)
        self._bundle_axes = factors * damping[:, None]
        self._bundle_directions = factors / np.sqrt((factors**2).sum(axis=1, keepdims=True) + 1e-4)

    def of_customers(self, histories: Histories) -> Features:
        bought = histories.bought
        bundles, products = self._weighted(histories)
        counts = np.diff(bought.indptr).astype(np.float32)[:, None]
        divisor = np.maximum(counts, 1)
        regressed = np.zeros(bought.shape, np.float32)
        regressed[:, self._core] = self._regressors(bundles, products) @ self._ease
        by_products, by_bundles = self._customer_factors(bundles, products)
        return {
            **self._of_bundles,
            **self._features.of_customers(histories),
            **{
                f"usual_{name}": (bought @ self._of_bundles[name])[:, None] / divisor
                for name in ("size", "product_sales", "buyers")
            },
            "bundles_bought": np.log1p(counts),
            "products_bought": np.log1p(np.diff(products.indptr), dtype=np.float32)[:, None],
            "shared": np.log1p((products.sign() @ self._features.signals.bundles_with).toarray()),
            "overlap": np.sqrt((products @ self._containing).toarray()),
            "contents": np.sqrt((bought @ self._contents @ self._containing).toarray() / divisor),
            "ease": np.arcsinh(regressed),
            "product_factors": by_products @ self._content_directions.T,
            "bundle_factors": by_bundles @ self._content_directions.T,
            "buyers_products": (np.hstack([by_products, by_bundles]) - self._usual)
            @ self._of_buyers.T,
            "buyer_factors": unit_rows(bought @ self._bundle_axes) @ self._bundle_directions.T,
        }

    def _weighted(self, histories: Histories) -> tuple[Sparse, Sparse]:
        """Bundles bought and products ordered, as unit rows in which the rare weigh more."""
        bundles = _unit(histories.bought, self._bundle_idf)
        return bundles, _unit(histories.ordered, self._product_idf)

    def _regressors(self, bundles: Sparse, products: Sparse) -> Sparse:
        return sparse.hstack([bundles[:, self._core], products[:, self._core_products]], "csr")

    def _customer_factors(self, bundles: Sparse, products: Sparse) -> tuple[Floats, Floats]:
        return unit_rows(products @ self._axes), unit_rows(bundles @ self._content_factors)

    def _describe_bundles(self, products: Sparse, product_buyers: Floats) -> Features:
        """How well each bundle sells, and what its products say about how well it would."""
        members, sizes, buyers = self._features.members, self._features.sizes, self._features.buyers

        def among_similar(values: Floats) -> Floats:
            """The sum over the other bundles, each by how much it overlaps."""
            return np.maximum(self._contents @ (self._containing @ values) - values, 0) + 0.01

        features = {
            "buyers": np.log1p(buyers),
            "size": np.log(sizes),
            "product_sales": members @ np.log1p(product_buyers) / sizes,
            "product_reuse": members @ np.log1p(members.sum(axis=0)) / sizes,
            "products_unsold": members @ (product_buyers == 0) / sizes,
            "reach": np.log(self._contents @ products.sum(axis=0) + 0.01),
            "similar": np.log(among_similar(np.ones_like(buyers))),
            "similar_buyers": np.log(among_similar(buyers) / among_similar(np.sign(buyers))),
        }
        return {name: values.astype(np.float32) for name, values in features.items()}


def _unit(rows: Sparse, weights: Floats) -> Sparse:
    """Each stored cell with its column's weight, and each row scaled to unit length."""
    values, row = weights[rows.indices], rows_of(rows)
    return refilled(rows, values / np.sqrt(np.bincount(row, values**2))[row])


def _factors(matrix: Sparse, count: int) -> Floats:
    """Columns by the leading right singular vectors."""
    from scipy.sparse.linalg import svds

    if min(matrix.shape) <= 2 * count:
        return np.linalg.svd(matrix.toarray(), full_matrices=False)[2][:count].T
    with one_blas_thread():  # again, now that SciPy's own BLAS is loaded
        return np.ascontiguousarray(svds(matrix, count, tol=0.1, rng=0)[2].T)
