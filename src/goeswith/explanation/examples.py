"""Bundles as the words they hold, and how alike one is to each labelled bundle."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from goeswith.data import Floats, Indices, Sparse
from goeswith.signals import TitleSignals
from goeswith.text.stems import stems
from goeswith.text.tfidf import term_matrix, unit_rows


class Profile(NamedTuple):
    """Each dict gives the share of a bundle's products that have a word."""

    vector: Floats
    in_title: dict[str, float]
    in_head: dict[str, float]
    in_noun: dict[str, float]
    in_host: dict[str, float]  # in what the product is for
    terms: dict[str, float]  # words, sorts, departments, categories and products


def profile(titles: TitleSignals, items: Indices) -> Profile:
    items = np.sort(items)
    parsed = [titles.parsed(item) for item in items]
    in_title = _shares(stems(titles.catalogue.titles[item]) for item in items)
    return Profile(
        unit_rows(titles.vectors[items].sum(axis=0)),
        in_title,
        _shares(stems(title.head) for title in parsed),
        _shares(stems(title.noun) for title in parsed),
        _shares(stems(title.about) for title in parsed),
        in_title | _shares(_kinds(titles, item) for item in items),
    )


class Examples:
    def __init__(self, profiles: Sequence[Profile]) -> None:
        held, terms = term_matrix(list(each.terms) for each in profiles)
        self._columns = {term: column for column, term in enumerate(terms)}
        # The last column stands for every term that no example has.
        self._rarity = np.log((1 + len(profiles)) / (1 + np.append(held.sum(axis=0), 0))) + 1
        self._terms = sparse.csr_array(self._term_rows(profiles).T)
        self._vectors = np.array([each.vector for each in profiles], np.float64)

    def likeness(self, profiles: Sequence[Profile]) -> Floats:
        """Profiles by examples: a kernel that is 1 for the same bundle, near 0.1 for strangers."""
        cosines = np.array([each.vector for each in profiles], np.float64) @ self._vectors.T
        return (np.exp(2 * (cosines - 1)) + (self._term_rows(profiles) @ self._terms).toarray()) / 2

    def _term_rows(self, profiles: Sequence[Profile]) -> Sparse:
        unseen = len(self._columns)
        columns = [[self._columns.get(term, unseen) for term in each.terms] for each in profiles]
        weights = [
            unit_rows(self._rarity[known] * list(each.terms.values()))
            for each, known in zip(profiles, columns, strict=True)
        ]
        starts = np.cumsum([0, *map(len, columns)])
        cells = (np.concatenate(weights), np.concatenate(columns), starts)
        return sparse.csr_array(cells, shape=(len(profiles), unseen + 1))


def _kinds(titles: TitleSignals, item: int) -> list[str]:
    """What a product is, from narrow to wide. One with no title is only itself."""
    title, category = titles.parsed(item), titles.catalogue.categories[item]
    kinds = (title.noun or str(item), title.head, title.sort, title.family, category)
    return [f"{level}:{kind}" for level, kind in enumerate(kinds) if kind]


def _shares(products: Iterable[list[str]]) -> dict[str, float]:
    each = [dict.fromkeys(words) for words in products]
    counts = Counter(word for words in each for word in words)
    return {word: count / len(each) for word, count in counts.items()}
