"""How alike two products' titles are, measured in several ways at once."""

from functools import cached_property

import numpy as np
from scipy import sparse

from goeswith.data import Floats, Indices, Sparse
from goeswith.signals.titles import TitleSignals
from goeswith.text import words_of


class TitlePairs:
    """Compares a few products with a few hundred. Each measure is symmetric, and at most 1."""

    MEASURES = ("vector", "words", "letters", "category", "head", "first_word", "first_two_words")

    def __init__(self, titles: TitleSignals) -> None:
        self._titles = titles
        self._tags: dict[int, tuple[int, ...]] = {}

    def between(self, few: Indices, many: Indices) -> Floats:
        """An array of `MEASURES` by `few` by `many`; zero where either side has no text."""
        vectors = self._titles.vectors
        left, right = self._tags_of(few)[:, :, None], self._tags_of(many)[:, None, :]
        cosines = [vectors[few] @ vectors[many].T, *self._term_cosines(few, many)]
        return np.concatenate([cosines, (left == right) & (left != 0)], dtype=np.float32)

    def _term_cosines(self, few: Indices, many: Indices) -> list[Floats]:
        # Dense over the terms of `few` alone: SciPy's indexing would cost ten times as much.
        terms, ends = self._terms
        rows, columns, weights = _entries(terms, few)
        used = np.unique(columns)
        slots = np.full(terms.shape[1], len(used), np.int32)
        slots[used] = np.arange(len(used))
        left = np.zeros((len(few), len(used) + 1), np.float32)
        left[rows, slots[columns]] = weights
        right = left
        if many is not few:
            rows, columns, weights = _entries(terms, many)
            right = np.zeros((len(many), len(used) + 1), np.float32)
            right[rows, slots[columns]] = weights
        cuts = np.searchsorted(used, ends).tolist()
        return [left[:, a:b] @ right[:, a:b].T for a, b in zip([0, *cuts], cuts, strict=False)]

    @cached_property
    def _terms(self) -> tuple[Sparse, Indices]:
        """The TF-IDF matrices side by side, and the column at which each ends."""
        parts = [self._titles.words, self._titles.letters, self._titles.categories]
        return sparse.hstack(parts, format="csr"), np.cumsum([part.shape[1] for part in parts])

    def _tags_of(self, items: Indices) -> Indices:
        numbers = items.tolist()
        for item in set(numbers).difference(self._tags):
            words = words_of(self._titles.catalogue.titles[item])
            # A title usually opens with its brand or range.
            tags = (self._titles.parsed(item).head, " ".join(words[:1]), " ".join(words[:2]))
            self._tags[item] = tuple(map(hash, tags))  # the hash of "" is 0
        return np.array([self._tags[item] for item in numbers], np.int64).reshape(-1, 3).T


def _entries(matrix: Sparse, rows: Indices) -> tuple[Indices, Indices, Floats]:
    """For each entry in these rows: its row's position in `rows`, its column and its value."""
    starts = matrix.indptr[rows]
    lengths = matrix.indptr[rows + 1] - starts
    positions = np.repeat(np.arange(len(rows)), lengths)
    at = np.arange(len(positions)) + (starts - np.cumsum(lengths) + lengths)[positions]
    return positions, matrix.indices[at], matrix.data[at]
