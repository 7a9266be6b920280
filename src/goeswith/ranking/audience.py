"""The further evidence that a shop has once many customers have bought its bundles."""

import numpy as np
from scipy import sparse

from goeswith.data import Floats, Sparse, top_k
from goeswith.ranking.evidence import Clues, Histories, ShopEvidence
from goeswith.ranking.links import main_axes, unit_weighted
from goeswith.signals.ease import ease
from goeswith.text.tfidf import tfidf, unit_rows

PANEL = 50_000  # customers whose histories are studied
CORE = 1000  # the most-bought bundles, and as many products, are regressed on each other
PENALTY = 5.0
PRODUCT_AXES, BUNDLE_AXES = 48, 16

# The clues that are zero for a bundle until somebody buys it.
FROM_SALES = ("sold", "buyers", "peers", "regression", "buyer_taste", "buyer_circle")


class Audience:
    def __init__(self, evidence: ShopEvidence) -> None:
        self._evidence = evidence
        # Buyers of bundles come first, should there be more customers than places.
        places = np.sign(np.diff(evidence.purchases.indptr)).astype(float)
        panel = evidence.histories(top_k(places, PANEL))
        size, buyers = panel.bought.shape[0], panel.bought.sum(axis=0)
        product_buyers = panel.ordered.sign().sum(axis=0)
        self._product_rarity = np.log((size + 2) / (product_buyers + 1), dtype=np.float32)
        self._bundle_rarity = np.log((size + 2) / (buyers + 1), dtype=np.float32)
        self._contents = tfidf(evidence.members)
        self._containing = sparse.csr_array(self._contents.T)
        bundles, products = self._weighted(panel)
        self._of_bundles = self._describe_bundles(products, product_buyers)
        buying = np.flatnonzero(np.diff(bundles.indptr))

        self._core = top_k(buyers, CORE)
        self._core_products = top_k(product_buyers, CORE)
        table = self._regressors(bundles, products)[buying]
        weights = ease((table.T @ table).toarray(), PENALTY)[:, : len(self._core)]
        self._regression = np.ascontiguousarray(100 * weights / self._bundle_rarity[self._core])

        # Tastes: the main ways in which products go together, in histories and in bundles.
        self._axes = main_axes(sparse.vstack([products, self._contents], "csr"), PRODUCT_AXES)
        self._content_axes = self._contents @ self._axes
        self._content_tastes = unit_rows(self._content_axes)
        tastes = np.hstack(self._tastes(bundles, products))
        self._usual_taste = tastes[buying].mean(axis=0)
        self._buyer_tastes = panel.bought.T @ (tastes - self._usual_taste) / (buyers[:, None] + 3)

        # Circles: the main ways in which bundles share buyers, with best-sellers held back.
        damping = 1 / np.sqrt(buyers + 5)
        shares = unit_weighted(panel.bought, np.ones_like(buyers)) * damping
        circles = main_axes(sparse.csr_array(shares), BUNDLE_AXES)
        self._circles = circles * damping[:, None]
        self._buyer_circles = circles / np.sqrt((circles**2).sum(axis=1, keepdims=True) + 1e-4)

    def of_customers(self, histories: Histories) -> Clues:
        """Every clue that the network reads."""
        evidence, bought = self._evidence, histories.bought
        bundles, products = self._weighted(histories)
        counts = np.diff(bought.indptr).astype(np.float32)[:, None]
        divisor = np.maximum(counts, 1)
        regression = np.zeros(bought.shape, np.float32)
        regression[:, self._core] = self._regressors(bundles, products) @ self._regression
        by_products, by_bundles = self._tastes(bundles, products)
        taste = np.hstack([by_products, by_bundles]) - self._usual_taste
        return {
            **self._of_bundles,
            **evidence.of_customers(histories),
            **{
                f"usual_{name}": (bought @ self._of_bundles[name])[:, None] / divisor
                for name in ("size", "fame", "buyers")
            },
            "bundles_bought": np.log1p(counts),
            "products_bought": np.log1p(np.diff(products.indptr), dtype=np.float32)[:, None],
            "shared": np.log1p((products.sign() @ evidence.bundles_with).toarray()),
            "overlap": np.sqrt((products @ self._containing).toarray()),
            "kinship": np.sqrt((bought @ self._contents @ self._containing).toarray() / divisor),
            "regression": np.arcsinh(regression),
            "product_taste": by_products @ self._content_tastes.T,
            "bundle_taste": by_bundles @ self._content_tastes.T,
            "buyer_taste": taste @ self._buyer_tastes.T,
            "buyer_circle": unit_rows(bought @ self._circles) @ self._buyer_circles.T,
        }

    def _weighted(self, histories: Histories) -> tuple[Sparse, Sparse]:
        """Bundles bought and products ordered, as unit rows in which the rare weigh more."""
        return (
            unit_weighted(histories.bought, self._bundle_rarity),
            unit_weighted(histories.ordered, self._product_rarity),
        )

    def _regressors(self, bundles: Sparse, products: Sparse) -> Sparse:
        return sparse.hstack([bundles[:, self._core], products[:, self._core_products]], "csr")

    def _tastes(self, bundles: Sparse, products: Sparse) -> tuple[Floats, Floats]:
        return unit_rows(products @ self._axes), unit_rows(bundles @ self._content_axes)

    def _describe_bundles(self, products: Sparse, product_buyers: Floats) -> Clues:
        """How well each bundle sells, and what its products say about how well it would."""
        evidence = self._evidence
        members, sizes, sold = evidence.members, evidence.sizes, np.sign(evidence.buyers)

        def among_kin(values: Floats) -> Floats:
            """The sum over the other bundles, each by how much it overlaps."""
            return np.maximum(self._contents @ (self._containing @ values) - values, 0) + 0.01

        clues = {
            "sold": sold,
            "buyers": np.log1p(evidence.buyers),
            "size": np.log(sizes),
            "fame": members @ np.log1p(product_buyers) / sizes,
            "reuse": members @ np.log1p(members.sum(axis=0)) / sizes,
            "untried": members @ (product_buyers == 0) / sizes,
            "reach": np.log(self._contents @ products.sum(axis=0) + 0.01),
            "kin": np.log(among_kin(np.ones_like(sold))),
            "kin_buyers": np.log(among_kin(evidence.buyers) / among_kin(sold)),
        }
        return {name: clue.astype(np.float32) for name, clue in clues.items()}
