"""The owner's labels of pairs: complementary, or not."""

from collections import Counter
from collections.abc import Iterable
from itertools import combinations
from typing import TypeAlias

import numpy as np

from goeswith.annotation.study import Study
from goeswith.data import UnknownIdError

Pair: TypeAlias = tuple[str, str]  # sorted

UNSTEERABLE = (
    "Batches of this study cannot be steered, as its products have no categories, types or local "
    "images to learn from: label no pairs, and open them unsteered."
)


def pairs_of(items: Iterable[str]) -> list[Pair]:
    return list(combinations(sorted(items), 2))


def pair_labels(study: Study) -> dict[Pair, bool]:
    """In the order in which they were last labelled."""
    rows = study.run("SELECT * FROM pairs ORDER BY rowid")
    return {(first, second): bool(label) for first, second, label in rows}


def label_pair(study: Study, pair: Pair, complementary: bool) -> None:
    if unknown := [item for item in pair if item not in study.products]:
        raise UnknownIdError("product", unknown)
    study.run("REPLACE INTO pairs VALUES (?, ?, ?)", *sorted(pair), complementary)


def can_steer(study: Study) -> bool:
    """Whether the tree has anything to tell pairs apart by."""
    products = study.products.values()
    images = {product.image for product in products if product.has_local_image}
    paths = Counter(tuple(study.path_of(product)) for product in products)
    names = Counter(name for path in paths.elements() for name in set(path))
    return len(images) > 1 or (len(paths) > 1 and max(names.values()) > 1)


def next_pair(study: Study) -> Pair | None:
    """An unlabelled pair from the sessions opened so far.

    Complements are rare, so the turn goes to a pair that some worker bundled whenever the owner
    has found fewer complements than others.
    """
    labels = pair_labels(study)
    bundled = {
        pair
        for answers in study.answers().values()
        for answer in answers
        for label in answer
        for pair in pairs_of(label.items)
    }
    opened = {pair for s in study.sessions("batch IS NOT NULL") for pair in pairs_of(s.items)}
    left = opened - labels.keys()
    wanted = left & bundled if 2 * sum(labels.values()) <= len(labels) else left - bundled
    candidates = sorted(wanted or left)
    rng = np.random.default_rng([study.settings.seed, len(labels)])
    return candidates[rng.integers(len(candidates))] if candidates else None
