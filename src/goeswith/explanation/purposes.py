"""What products are for, from their titles and types alone."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from goeswith.data import Indices
from goeswith.signals import Signals
from goeswith.signals.types import UNKNOWN
from goeswith.text import words_of
from goeswith.text.mentions import is_name
from goeswith.text.uses import Roles, Use, shared_use

# A word in a greater share of titles is the shop's own brand, and links nothing.
COMMON_WORD = 0.25
SAMPLED_TITLES = 2000
SMALLEST_SAMPLE = 40


class _Product(NamedTuple):
    family: str
    roles: Roles
    names: frozenset[str]  # words that may be its brand or design


class Purposes:
    def __init__(self, signals: Signals) -> None:
        self._titles, self._types = signals.titles, signals.types
        self._products: dict[int, _Product] = {}

    def use(self, items: Indices) -> Use | None:
        """The use that all these products serve, if there is one."""
        one_sort = self._one_sort(items)
        # Two cheeses may be for a cheese board, or for anything else.
        if one_sort and len(items) > 1 and self._types.mention(int(items[0])).food:
            return None
        use = shared_use([self._product(item).roles for item in items.tolist()], one_sort)
        return None if use and use.broad and one_sort and len(items) > 1 else use

    def coherence(self, items: Indices) -> float:
        if len(items) < 2:
            return 1.0
        products, use = [self._product(item) for item in items.tolist()], self.use(items)
        if self._one_sort(items) or (use and not use.broad):
            by_nouns = 0.85
        elif use:
            by_nouns = 0.4 if use.varied else 0.5
        else:
            families = {product.family for product in products}
            by_nouns = 0.3 if len(families) == 1 and "" not in families else 0.0
        by_range = 0.65 if frozenset.intersection(*(p.names for p in products)) else 0.0
        return max(1 - (1 - by_nouns) * (1 - by_range), self._by_meaning(items))

    def _one_sort(self, items: Indices) -> bool:
        groups = set(self._types.groups[items].tolist())
        return len(groups) == 1 and UNKNOWN not in groups

    def _by_meaning(self, items: Indices) -> float:
        """How close the odd one out is to the rest. Unrelated titles have cosines near 0.25."""
        vectors = self._titles.vectors[items]
        closeness = (min((vectors @ vectors.sum(axis=0)).tolist()) - 1) / (len(items) - 1)
        return min(max((closeness - 0.25) * 1.5, 0.0), 0.7)

    def _product(self, item: int) -> _Product:
        if item not in self._products:
            mention = self._types.mention(item)
            title = mention.meaning
            names = set(filter(is_name, mention.parsed.words)) - self._common_words
            names -= {*mention.parsed.noun.split()}
            self._products[item] = _Product(
                title.family, self._types.companions.roles(item), frozenset(names)
            )
        return self._products[item]

    @cached_property
    def _common_words(self) -> set[str]:
        titles = self._titles.catalogue.titles
        sample = titles[:: len(titles) // SAMPLED_TITLES + 1]
        counts = Counter(word for title in sample for word in set(words_of(title)))
        limit = COMMON_WORD * max(len(sample), SMALLEST_SAMPLE)
        return {word for word, count in counts.items() if count > limit}
