"""The fitted model: each product's best partners, with a weight and the grounds for it."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Self

import numpy as np

from goeswith.completion.blend import Blend
from goeswith.completion.shortlists import Shortlists
from goeswith.data import Floats, Indices

LEAST_WEIGHT = 1e-4
_KEPT = 64
_BEYOND_CHANCE = 1.2
_CLOSE_IN_MEANING = 0.35
_CLOSE_IN_WORDS = 0.15


class Ground(IntEnum):
    """The kind of evidence that a link rests on most."""

    NONE = 0
    ORDERS = 1
    BUNDLES = 2
    TITLE = 3
    CATEGORY = 4


@dataclass(frozen=True, eq=False)
class Links:
    """Every array is products by partners, with the heaviest link of a row first."""

    partners: Indices
    weights: Floats  # positive; a product's best link weighs about 1
    orders: Indices  # how many hold both products
    grounds: Indices

    @classmethod
    def of(cls, shortlists: Shortlists, blend: Blend) -> Self:
        blocks = [_weighed(shortlists, rows, blend) for rows in shortlists.blocks()]
        partners, logs, orders, grounds = map(np.concatenate, zip(*blocks, strict=True))
        logs -= np.median(logs[:, 0]) if logs.size else 0
        weights = np.exp(logs, out=logs).clip(2 * LEAST_WEIGHT, 1e4).astype(np.float16)
        return cls(_narrowed(partners), weights, _narrowed(orders), grounds)


def _weighed(shortlists: Shortlists, rows: Indices, blend: Blend) -> list[Floats]:
    features, partners = shortlists.features(rows), shortlists.partners[rows]
    logs = blend.activations(features.reshape(len(features), -1))[-1].reshape(partners.shape)
    best = np.arange(len(rows))[:, None], np.argsort(-logs, kind="stable")[:, :_KEPT]
    orders = shortlists.evidence["orders"][rows]
    return [values[best] for values in (partners, logs, orders, _grounds(shortlists, rows))]


def _grounds(shortlists: Shortlists, rows: Indices) -> Indices:
    """Repeated orders outweigh a label, which outweighs a title, which outweighs a lone order."""
    orders, bundles = (shortlists.evidence[name][rows] for name in ("orders", "bundles"))
    vector, words, category = (
        shortlists.evidence[name][rows] for name in ("vector", "words", "category")
    )
    chance = shortlists.company.expected(rows, shortlists.partners[rows])
    telling = orders > _BEYOND_CHANCE * chance
    tests = [
        (telling & (orders > 1), Ground.ORDERS),
        (bundles > 0, Ground.BUNDLES),
        ((vector > _CLOSE_IN_MEANING) | (words > _CLOSE_IN_WORDS), Ground.TITLE),
        (telling, Ground.ORDERS),
        (category > 0, Ground.CATEGORY),
    ]
    return np.select(*zip(*tests, strict=True), Ground.NONE).astype(np.uint8)


def _narrowed(numbers: Floats) -> Indices:
    return numbers.astype(np.min_scalar_type(int(numbers.max(initial=0))))
