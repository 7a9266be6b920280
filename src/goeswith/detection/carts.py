"""Everything that is measured about a cart before any weights are applied."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from goeswith.data import Floats, Indices
from goeswith.detection.company import Company
from goeswith.detection.gists import Gists
from goeswith.signals import Signals
from goeswith.signals.pairs import TitlePairs, pairs_of

MEASURES = ("vector", "gist", *TitlePairs.MEASURES)
_VECTOR, _FAMILY, _USE, _ANY_USE = map(MEASURES.index, ("vector", "family", "side_use", "any_use"))
# Titles with no department or use in common are related as far as their cosine says.
_COSINES, _RELATEDNESS = (0.22, 0.4), (0.1, 1)
# A particular use is evidence of its own in a wide catalogue, where few pairs share any use.
_USE_SHARES, _USE_EVIDENCE = (0.1, 0.25), (0.35, 0)
_TYPICAL_TITLES = 100
# In a catalogue this small, half of what the titles share is put down to their being bundles.
_FEW_TITLES = 10


class Cart(NamedTuple):
    """Except in `gists`, a row is a pair of the products, in the order of `pairs_of`."""

    gists: Floats  # each title's vector, blended with those of its nearest neighbours
    titles: Floats  # how much more alike the titles are than is typical of the catalogue
    related: Floats  # from 0 to 1: whether titles and orders allow that they belong together
    rare_use: Floats  # how surely a use that few other pairs share puts the pair together
    company: Floats  # how surely the orders, and the shop's bundles, put the pair together


class CartMeasures:
    def __init__(self, signals: Signals, centre: Floats, blend: bool = True) -> None:
        self._gists = Gists(signals.titles, centre, blend)
        self._pairs = TitlePairs(signals.titles)
        self._company = Company(signals)

    def of(self, items: Indices, orders: Sequence[int] = (), bundles: Sequence[int] = ()) -> Cart:
        """Measure two or more products, as if the shop lacked the given orders and bundles."""
        gists, measures = self._titles(items)
        by_cosine = np.interp(measures[:, _VECTOR], _COSINES, _RELATEDNESS)
        related = np.maximum(by_cosine, measures[:, [_FAMILY, _ANY_USE]].max(axis=1))
        by_use = np.interp(self._typical[_ANY_USE], _USE_SHARES, _USE_EVIDENCE)
        rare_use = by_use * measures[:, _USE]
        # What the gists' cosine means depends on how many neighbours went into them.
        depth = np.full(len(measures), np.log1p(self._gists.neighbours) / 3, np.float32)
        titles = np.column_stack([measures - self._typical, depth])
        joined, possible = self._company.in_orders(items, orders)
        company = np.column_stack([joined, self._company.in_bundles(items, bundles)])
        return Cart(gists, titles, related * possible, rare_use * possible, company)

    def _titles(self, items: Indices) -> tuple[Floats, Floats]:
        """The gists, and `MEASURES` for each pair."""
        vectors = self._gists.vectors(items)
        gists = self._gists.blended(vectors)
        cosines = [(rows @ rows.T)[pairs_of(len(items))] for rows in (vectors, gists)]
        return gists, np.column_stack([*cosines, self._pairs.among(items)])

    @cached_property
    def _typical(self) -> Floats:
        """What any two of this shop's titles share, such as its trade or brand, says nothing."""
        sample = self._gists.sample(_TYPICAL_TITLES)
        if len(sample) < 2:
            return np.zeros(len(MEASURES), np.float32)
        return self._titles(sample)[1].mean(axis=0) * len(sample) / (len(sample) + _FEW_TITLES)
