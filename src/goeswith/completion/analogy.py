"""What the shop's baskets say about a pair of products that they may never have held."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from goeswith.completion.resemblance import Resemblance
from goeswith.data import Floats, Indices, Sparse
from goeswith.signals import Signals
from goeswith.signals.axes import principal_axes
from goeswith.text.tfidf import unit_rows

_AXES, _BROAD_AXES = 64, 32
_DOUBT = 10  # sightings of a word that count as much as what is usual for words as rare


@dataclass(frozen=True, eq=False)
class Analogy:
    """Every matrix but `loyalty` has a row for each product."""

    places: Floats  # its title, on the axes along which the catalogue differs most
    themes: Floats  # blended with its neighbours', among which brands and codes cancel out
    company: Floats  # the themes that its neighbours are bought with
    words: Sparse
    loyalty: Floats  # words by three weights

    @classmethod
    def of(cls, signals: Signals, neighbours: Sparse) -> Self:
        resemblance = Resemblance(signals)
        places = resemblance.vectors @ principal_axes(resemblance.vectors, _AXES)
        themes = unit_rows(places + neighbours @ places)
        pairs = _pairs(resemblance.baskets)
        company = neighbours @ (pairs @ themes)
        # Near unit length, but shorter where there was little to add up.
        company /= np.linalg.norm(company, axis=1, keepdims=True) + 0.3
        words = sparse.csr_array(signals.titles.words > 0, dtype=np.float32)
        return cls(unit_rows(places), themes, company, words, _loyalty(words, pairs))

    def features(self, cart: Indices, items: Indices) -> Floats:
        """Features by `items`, each a mean over the cart's products."""
        tables = self.places, self.themes, self.company
        places, themes, company = ((table[cart], table[items]) for table in tables)
        broad = [unit_rows(side[:, :_BROAD_AXES]) for side in places]
        sides = broad, themes, company, (company[0], places[1]), (places[0], company[1])
        cosines = [ours @ theirs.T for ours, theirs in sides]
        return np.mean([*cosines, *self._in_words(cart, items)], axis=1)

    def _in_words(self, cart: Indices, items: Indices) -> list[Floats]:
        """The shared words as a cosine and as a sum; then what each title keeps to itself."""
        words = self.words[np.concatenate([cart, items])]
        used = np.unique(words.indices[: words.indptr[len(cart)]])
        held = words[:, used].toarray()
        weighted = held[: len(cart)] * self.loyalty[used].T[:, None]
        squares, told, bound = weighted @ held[len(cart) :].T
        totals = (words @ self.loyalty).T
        ours, theirs = totals[:, : len(cart), None], totals[:, len(cart) :]
        cosines = squares / np.sqrt(ours[0] * theirs[0] + 1e-9)
        return [cosines, np.log1p(told), np.log1p(ours[2] - bound), np.log1p(theirs[2] - bound)]


def _pairs(baskets: Sparse) -> Sparse:
    """Products by products. Each line of a basket spreads a weight of 1 over the other lines."""
    shares = sparse.diags_array(1 / (np.diff(baskets.indptr) - 1), dtype=np.float32)
    pairs = baskets.T @ shares @ baskets
    return sparse.csr_array(pairs - sparse.diags_array(pairs.diagonal()))


def _loyalty(words: Sparse, pairs: Sparse) -> Floats:
    """Weights from how often a word of one title recurs in the other titles of its basket.

    People keep to a brand or a phone model and mix flavours, so the former count for more.
    """
    products = words.sum(axis=0)
    kept, seen = (words * (pairs @ words)).sum(axis=0), pairs.sum(axis=1) @ words
    rarity = np.log2(products).astype(int)
    usual = (np.bincount(rarity, kept) + 1) / (np.bincount(rarity, seen) + _DOUBT)
    loyalty = np.minimum((kept + _DOUBT * usual[rarity]) / (seen + _DOUBT), 0.99)
    surprise = np.log1p(loyalty / (1 - loyalty) * words.shape[0] / products)
    weights = [loyalty * surprise**2, loyalty * surprise, -np.log1p(-loyalty)]
    return np.column_stack(weights).astype(np.float32)
