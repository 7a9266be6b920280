"""How alike the titles of a few products are, pair by pair."""

from functools import cache, cached_property, lru_cache
from itertools import combinations, pairwise, starmap
from typing import NamedTuple

import numpy as np
from scipy import sparse

from goeswith.data import Floats, Indices, Sparse
from goeswith.signals.titles import TitleSignals
from goeswith.text import Title, same_sort, words_of
from goeswith.text.uses import Roles, roles_of, uses
from goeswith.text.words import word_set

_WEARERS = (
    word_set("women womens woman ladies lady juniors damen femme"),
    word_set("men mens man herren homme"),
    word_set("girl girls boy boys kid kids child childs children childrens baby toddler kinder"),
)


class _Traits(NamedTuple):
    title: Title
    opening: list[str]  # a title usually opens with its brand or range
    words: set[str]
    models: set[str]
    wearers: set[int]
    roles: Roles


class TitlePairs:
    MEASURES = (
        *("words", "letters", "category"),
        *("head", "sort", "family", "other_family", "first_word", "first_two_words", "model"),
        *("mention", "wearer", "other_wearer", "main_use", "side_use", "any_use"),
    )

    def __init__(self, titles: TitleSignals) -> None:
        self._titles = titles
        self._traits: dict[int, _Traits] = {}

    def among(self, items: Indices) -> Floats:
        """A row of `MEASURES`, each from 0 to 1, for every pair in the order of `pairs_of`."""
        traits = [self._traits_of(item) for item in items.tolist()]
        matches = np.array(list(starmap(_matches, combinations(traits, 2))), np.float32)
        return np.column_stack([*self._cosines(items), matches])

    def _cosines(self, items: Indices) -> list[Floats]:
        # Dense over the terms of these titles alone: SciPy's indexing costs several times more.
        terms, bounds = self._terms
        spans = [slice(*terms.indptr[item : item + 2]) for item in items.tolist()]
        columns = np.concatenate([terms.indices[span] for span in spans])
        used, slots = np.unique(columns, return_inverse=True)
        rows = np.repeat(np.arange(len(items)), [span.stop - span.start for span in spans])
        dense = np.zeros((len(items), len(used)), np.float32)
        dense[rows, slots] = np.concatenate([terms.data[span] for span in spans])
        blocks = (dense[:, start:end] for start, end in pairwise(used.searchsorted(bounds)))
        return [(block @ block.T)[pairs_of(len(items))] for block in blocks]

    @cached_property
    def _terms(self) -> tuple[Sparse, Indices]:
        """The TF-IDF matrices side by side, and the columns at which they meet."""
        parts = [self._titles.words, self._titles.letters, self._titles.categories]
        return sparse.hstack(parts, format="csr"), np.cumsum([0, *(p.shape[1] for p in parts)])

    def _traits_of(self, item: int) -> _Traits:
        if item not in self._traits:
            title = self._titles.parsed(item)
            words = words_of(self._titles.catalogue.titles[item])
            wearers = (n for n, named in enumerate(_WEARERS) if not named.isdisjoint(words))
            self._traits[item] = _Traits(
                title, words[:2], set(words), set(title.models), set(wearers), roles_of(title)
            )
        return self._traits[item]


@lru_cache(maxsize=32)
def pairs_of(count: int) -> tuple[Indices, Indices]:
    """The first and the second position of every pair among so many things."""
    first, second = np.triu_indices(count, 1)
    return first, second


def _matches(one: _Traits, other: _Traits) -> tuple[bool, ...]:
    a, b = one.title, other.title
    shared_uses = one.roles.core & other.roles.listed | one.roles.listed & other.roles.core
    return (
        a.head == b.head != "",
        same_sort(a, b),
        a.family == b.family != "",
        "" != a.family != b.family != "",
        one.opening[:1] == other.opening[:1] != [],
        one.opening == other.opening != [],
        not one.models.isdisjoint(other.models),
        a.head in other.words or b.head in one.words,
        bool(one.wearers & other.wearers),
        bool(one.wearers and other.wearers) and one.wearers.isdisjoint(other.wearers),
        bool(one.roles.core & other.roles.core & _particular_uses()),
        bool(shared_uses & _particular_uses()),
        bool(shared_uses),
    )


@cache
def _particular_uses() -> int:
    return sum(1 << number for number, use in enumerate(uses()) if not use.broad)
