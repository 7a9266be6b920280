"""What products are for, from their titles alone."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

import numpy as np

from goeswith.data import Floats, Indices
from goeswith.signals import TitleSignals
from goeswith.text import Title, words_of
from goeswith.text.phrases import is_name
from goeswith.text.titles import one_sort
from goeswith.text.uses import Roles, Use, roles_of, shared_use, uses

# Cosines with a use's intent at which a product that the lexicon lacks points to it, or goes along.
CLEARLY_FOR = 0.5
GOES_ALONG = 0.4
# A word in a greater share of titles is the shop's own brand, and links nothing.
COMMON_WORD = 0.25
SAMPLED_TITLES = 2000
SMALLEST_SAMPLE = 40


class _Product(NamedTuple):
    title: Title
    roles: Roles
    names: frozenset[str]  # words that may be its brand or design


class Purposes:
    def __init__(self, titles: TitleSignals) -> None:
        self._titles = titles
        self._products: dict[int, _Product] = {}

    def use(self, items: Indices) -> Use | None:
        """The use that all these products serve, if there is one."""
        products = [self._product(item) for item in items.tolist()]
        alike = one_sort([product.title for product in products])
        return shared_use([product.roles for product in products], alike)

    def coherence(self, items: Indices) -> float:
        if len(items) < 2:
            return 1.0
        products = [self._product(item) for item in items.tolist()]
        alike = one_sort([product.title for product in products])
        use = shared_use([product.roles for product in products], alike)
        if alike or (use and not use.broad):
            by_nouns = 0.85
        elif use:
            by_nouns = 0.4 if use.varied else 0.5
        else:
            families = {product.title.family for product in products}
            by_nouns = 0.3 if len(families) == 1 and "" not in families else 0.0
        by_range = 0.65 if frozenset.intersection(*(p.names for p in products)) else 0.0
        return max(1 - (1 - by_nouns) * (1 - by_range), self._by_meaning(items))

    def _by_meaning(self, items: Indices) -> float:
        """How close the odd one out is to the rest. Unrelated titles have cosines near 0.25."""
        vectors = self._titles.vectors[items]
        closeness = (min((vectors @ vectors.sum(axis=0)).tolist()) - 1) / (len(items) - 1)
        return min(max((closeness - 0.25) * 1.5, 0.0), 0.7)

    def _product(self, item: int) -> _Product:
        if item not in self._products:
            title = self._titles.parsed(item)
            roles = roles_of(title)
            if title.head and not title.family and not roles.core:
                roles = self._roles_by_meaning(item)
            elif not title.brief:  # its noun may have been misread
                roles = Roles(roles.core, roles.listed | self._roles_by_meaning(item).listed)
            names = set(filter(is_name, title.words)) - self._common_words - {*title.noun.split()}
            self._products[item] = _Product(title, roles, frozenset(names))
        return self._products[item]

    def _roles_by_meaning(self, item: int) -> Roles:
        cosines = self._use_vectors @ self._titles.vectors[item]
        best = int(np.argmax(cosines))
        listed = sum(1 << use for use in np.flatnonzero(cosines >= GOES_ALONG).tolist())
        return Roles(1 << best if cosines[best] >= CLEARLY_FOR else 0, listed)

    @cached_property
    def _use_vectors(self) -> Floats:
        return self._titles.encoder.encode([use.intent for use in uses()])

    @cached_property
    def _common_words(self) -> set[str]:
        titles = self._titles.catalogue.titles
        sample = titles[:: len(titles) // SAMPLED_TITLES + 1]
        counts = Counter(word for title in sample for word in set(words_of(title)))
        limit = COMMON_WORD * max(len(sample), SMALLEST_SAMPLE)
        return {word for word, count in counts.items() if count > limit}
