"""Everything that is measured about a cart before any weights are applied."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from goeswith.data import Floats, Indices
from goeswith.detection.company import Company
from goeswith.signals import Signals
from goeswith.signals.pairs import TitlePairs, pairs_of
from goeswith.text.tfidf import unit_rows

# What these unrelated titles share is the encoder's own bias. Their mean vector is taken off every
# title's, which puts any encoder's cosines on one scale, and it tells encoders apart.
_ANCHORS = (
    *("Garden hose", "Violin strings", "Puppy kibble", "Red lipstick", "Mountain bike tyre"),
    *("Oak bookshelf", "Ballpoint pen", "Cordless drill", "Jigsaw puzzle", "Engine oil"),
    *("Bath towel", "Crime novel", "Frying pan", "Golf balls", "Cough syrup", "Nappies"),
    *("Laser printer", "Wool socks", "Tinned tomatoes", "Aquarium filter", "Birthday card"),
    *("Fishing rod", "Wedding ring", "Smoke alarm"),
)
# A title is compared with at most this many others, and blended with one in so many of them.
REFERENCE_TITLES = 3072
TITLES_PER_NEIGHBOUR = 128
_NEAR, _VERY_NEAR = 0.3, 0.45  # cosines


class Cart(NamedTuple):
    """Rows of `titles` and `company` are pairs of the products, in the order of `pairs_of`."""

    gists: Floats  # each title's vector, blended with those of its nearest neighbours
    titles: Floats  # how alike the titles are
    company: Floats  # how surely the orders, and the shop's bundles, put the pair together


def encoder_centre(signals: Signals) -> Floats:
    if not signals.titles.titled.any():
        return np.zeros(signals.titles.vectors.shape[1], np.float32)
    return signals.titles.encoder.encode(_ANCHORS).mean(axis=0)


class CartMeasures:
    def __init__(self, signals: Signals, centre: Floats, references: int | None = None) -> None:
        self.centre = centre
        self._titles = signals.titles
        self._pairs = TitlePairs(signals.titles)
        self._company = Company(signals)
        self._most_references = REFERENCE_TITLES if references is None else references

    def of(self, items: Indices, orders: Sequence[int] = (), bundles: Sequence[int] = ()) -> Cart:
        """Measure two or more products, as if the shop lacked the given orders and bundles."""
        pairs, vectors = pairs_of(len(items)), self._vectors(items)
        neighbours = len(self._references) // TITLES_PER_NEIGHBOUR
        gists = self._blended(vectors, neighbours) if neighbours else vectors
        depth = np.full(len(pairs[0]), np.log1p(neighbours) / 3, np.float32)
        cosines = [(rows @ rows.T)[pairs] for rows in (vectors, gists)]
        company = self._company.in_orders(items, orders), self._company.in_bundles(items, bundles)
        titles = np.column_stack([*cosines, depth, self._pairs.among(items)])
        return Cart(gists, titles, np.column_stack(company))

    def _blended(self, vectors: Floats, neighbours: int) -> Floats:
        """Brands, sizes and codes cancel out among neighbours, which leaves the kind of thing."""
        cosines = (self._references @ vectors.T).T
        nearest = np.argpartition(cosines, -neighbours)[:, -neighbours:]
        near = cosines[np.arange(len(vectors))[:, None], nearest]
        pulls = np.clip((near - _NEAR) / (_VERY_NEAR - _NEAR), 0, 1)
        return unit_rows(vectors + (pulls[:, None] @ self._references[nearest])[:, 0])

    def _vectors(self, items: Indices) -> Floats:
        centred = self._titles.vectors[items] - self.centre
        return unit_rows(centred) * self._titles.titled[items, None]

    @cached_property
    def _references(self) -> Floats:
        titled = np.flatnonzero(self._titles.titled)
        count = min(len(titled), self._most_references)
        return self._vectors(titled[np.linspace(0, len(titled) - 1, count).astype(int)])
