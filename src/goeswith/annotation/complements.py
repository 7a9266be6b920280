"""The decision tree of Sun et al. that tells complementary pairs of products from the rest."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from goeswith.annotation.pairs import Pair
from goeswith.annotation.study import IMAGES, Product, Study
from goeswith.data import Floats, InputError, MissingExtraError

try:
    from imagehash import ImageHash, phash
    from PIL import Image
    from sklearn.metrics import precision_recall_fscore_support, roc_auc_score
    from sklearn.model_selection import StratifiedShuffleSplit, cross_validate
    from sklearn.tree import DecisionTreeClassifier
except ImportError as error:
    raise MissingExtraError("Steering a batch", "labelling") from error


FEATURES = (
    "image distance",
    "shared categories",
    "shared ratio",
    "depth below the shared category",
    "depth of the shared category",
)
FEWEST_OF_EACH = 5
MAX_DEPTH = 5
SPLITS, HELD_OUT = 10, 0.3


@dataclass(frozen=True)
class TreeFigures:
    """Means over random splits of the balanced pairs."""

    pairs: int
    precision: float
    recall: float
    f1: float
    auc: float


class PairFeatures:
    def __init__(self, study: Study) -> None:
        self._study = study
        self._hashes: dict[str, ImageHash | None] = {}

    def __call__(self, pairs: Sequence[Pair]) -> Floats:
        """A row of `FEATURES` for each pair. Without two local images the first is NaN."""
        products = self._study.products
        rows = [self._row(products[first], products[second]) for first, second in pairs]
        return np.array(rows, float).reshape(len(pairs), len(FEATURES))

    def _row(self, first: Product, second: Product) -> list[float]:
        one, other = self._hash(first), self._hash(second)
        distance = np.nan if one is None or other is None else one - other
        ours, theirs = map(self._study.path_of, (first, second))
        shared = set(ours) & set(theirs)
        # Paths can meet at different depths, so each product measures its own.
        depths = [max((path.index(n) + 1 for n in shared), default=0) for path in (ours, theirs)]
        return [
            distance,
            len(shared),
            len(shared) / max(len({*ours, *theirs}), 1),
            (len(ours) + len(theirs) - sum(depths)) / 2,
            sum(depths) / 2,
        ]

    def _hash(self, product: Product) -> ImageHash | None:
        if product.has_local_image and product.image not in self._hashes:
            self._hashes[product.image] = None
            file = self._study.folder / IMAGES / product.image
            with suppress(OSError, Image.DecompressionBombError), Image.open(file) as image:
                self._hashes[product.image] = phash(image)
        return self._hashes.get(product.image)


class ComplementTree:
    """Learns from equal numbers of complementary and other pairs."""

    def __init__(self, features: PairFeatures, labels: Mapping[Pair, bool], seed: int) -> None:
        pairs = _balanced(labels, np.random.default_rng(seed))
        rows, targets = features(pairs), [labels[pair] for pair in pairs]
        if len(np.unique(np.nan_to_num(rows, nan=-1), axis=0)) == 1:
            raise InputError(
                "The tree tells pairs apart by categories, types and local images, and the "
                "labelled ones do not differ in any: open an unsteered batch instead."
            )
        self._features = features
        self._tree: Any = DecisionTreeClassifier(
            max_depth=MAX_DEPTH, min_samples_leaf=max(1, len(pairs) // 50), random_state=seed
        )
        splits = StratifiedShuffleSplit(SPLITS, test_size=HELD_OUT, random_state=seed)
        found = cross_validate(self._tree, rows, targets, cv=splits, scoring=_figures)
        names = ("precision", "recall", "f1", "auc")
        self.figures = TreeFigures(len(pairs), *(float(found[f"test_{n}"].mean()) for n in names))
        self._tree.fit(rows, targets)

    def chances(self, pairs: Sequence[Pair]) -> Floats:
        return self._tree.predict_proba(self._features(pairs))[:, 1]


def _figures(tree: Any, rows: Floats, targets: Sequence[bool]) -> dict[str, float]:
    precision, recall, f1, _ = precision_recall_fscore_support(
        targets, tree.predict(rows), average="binary", zero_division=0
    )
    auc = roc_auc_score(targets, tree.predict_proba(rows)[:, 1])
    return {"precision": precision, "recall": recall, "f1": f1, "auc": auc}


def _balanced(labels: Mapping[Pair, bool], rng: np.random.Generator) -> list[Pair]:
    kinds = [sorted(pair for pair in labels if labels[pair] == kind) for kind in (True, False)]
    each = min(map(len, kinds))
    if each < FEWEST_OF_EACH:
        raise InputError(
            f"Steering needs at least {FEWEST_OF_EACH} complementary pairs and {FEWEST_OF_EACH} "
            f"others, and has {len(kinds[0])} and {len(kinds[1])}: label more on the owner's "
            "page, or open an unsteered batch."
        )
    return [pairs[n] for pairs in kinds for n in rng.choice(len(pairs), each, replace=False)]
