"""How alike products' titles and categories are, for a block of the catalogue at a time."""

from functools import cached_property

import numpy as np
from scipy import sparse

from goeswith.data import Floats, Indices, Mask, Sparse
from goeswith.signals import Signals
from goeswith.text.tfidf import unit_rows

# The baskets that teach which differences between titles do not matter: small ones, the latest.
_TEACHING_SIZE = 10
_TEACHING_BASKETS = 2000
_DOUBT_PRODUCTS = 500  # baskets over fewer products than this teach next to nothing
_RARE_WORD_PRODUCTS = 300
_ROWS_PER_STEP = 8192


class Resemblance:
    COSINES = ("vector", "words", "letters", "category")

    def __init__(self, signals: Signals) -> None:
        titles = signals.titles
        self.baskets = _teaching_baskets(signals)
        self.vectors = _adapted(titles.vectors, titles.titled, self.baskets)
        self._terms = (titles.words, titles.letters, titles.categories)

    def cosines(self, rows: Indices, columns: Indices) -> list[Floats]:
        """A matrix of `rows` by `columns` for each of `COSINES`."""
        vectors = self.vectors[rows] @ self.vectors[columns].T
        return [vectors, *(_cosines(terms[rows], terms[columns]) for terms in self._terms)]

    def rare_words(self, rows: Indices) -> Sparse:
        """These products by all products: their likeness in brands, models and other rare words."""
        return self._terms[0][rows] @ self._by_rare_word

    @cached_property
    def _by_rare_word(self) -> Sparse:
        by_word = sparse.csr_array(self._terms[0].T)
        rare = np.diff(by_word.indptr) <= _RARE_WORD_PRODUCTS
        return sparse.diags_array(rare.astype(np.float32)) @ by_word

    def neighbourhoods(self, items: Indices, most: int) -> list[Indices]:
        """These products in groups of like titles, split again and again by 2-means."""
        if len(items) <= most:
            return [items]
        sample = self.vectors[items[:: len(items) // 1000 + 1]]
        centres = sample[[0, (sample @ sample[0]).argmin()]]
        for _ in range(8):
            first = sample @ (centres[0] - centres[1]) > 0
            centres = unit_rows(np.array([first, ~first], np.float32) @ sample)
        steps = np.array_split(items, len(items) // _ROWS_PER_STEP + 1)
        places = np.concatenate([self.vectors[step] @ (centres[0] - centres[1]) for step in steps])
        cut = np.clip(np.count_nonzero(places < 0), len(items) // 4, 3 * len(items) // 4)
        halves = np.split(items[np.argsort(places, kind="stable")], [cut])
        return [group for half in halves for group in self.neighbourhoods(np.sort(half), most)]


def _cosines(few: Sparse, many: Sparse) -> Floats:
    used = np.unique(few.indices)
    return (many[:, used] @ few[:, used].T.toarray()).T


def _teaching_baskets(signals: Signals) -> Sparse:
    baskets = [signals.shop.orders.baskets, signals.shop.bundle_items]
    for at, matrix in enumerate(baskets):
        sizes = np.diff(matrix.indptr)
        small = np.flatnonzero((sizes > 1) & (sizes <= _TEACHING_SIZE))
        baskets[at] = matrix[small[-_TEACHING_BASKETS:]]
    return sparse.vstack(baskets, format="csr")


def _adapted(vectors: Floats, titled: Mask, baskets: Sparse) -> Floats:
    """Title vectors, centred, and shrunk along the directions in which one basket's titles differ.

    Where people mix flavours and keep to a brand, flavour comes to count for less than brand.
    """
    sizes = np.diff(baskets.indptr)
    apart = vectors[baskets.indices]
    apart -= np.repeat(baskets @ vectors / sizes[:, None].astype(np.float32), sizes, axis=0)
    spreads, directions = np.linalg.eigh(apart.T @ apart)
    taught = len(np.unique(baskets.indices))
    trust = (taught / (taught + _DOUBT_PRODUCTS)) ** 2 / max(spreads.mean(), 1e-9)
    shrink = (directions / np.sqrt(1 + trust * spreads.clip(0))).astype(np.float32)
    centre = vectors.sum(axis=0) / np.float32(titled.sum() + 50)
    adapted = np.empty_like(vectors)
    for start in range(0, len(vectors), _ROWS_PER_STEP):
        step = slice(start, start + _ROWS_PER_STEP)
        adapted[step] = unit_rows((vectors[step] - centre) @ shrink) * titled[step, None]
    return adapted
