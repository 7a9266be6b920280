"""What a few titles have in common and what tells them apart, in their own lower-case words."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import pairwise, takewhile

import numpy as np

from goeswith.data import Catalogue, Indices
from goeswith.text.phrases import Phrase, Phrases, is_name, plurals, runs_between, trimmed
from goeswith.text.spelling import Speller
from goeswith.text.titles import one_sort
from goeswith.text.words import AUDIENCES, MATERIALS, MOODS, singular

_PLAIN_FOOD_WORDS = 2
# Alone before a noun, these would say whom it is for, when they may only say what it shows.
_MISLEADING = frozenset({"dog", "cat", "pet"})


class Likeness:
    def __init__(self, titles: Iterable[str], categories: Iterable[str] = ()) -> None:
        self.titles = list(titles)
        self._products = [Phrases(title) for title in self.titles]
        self.parsed = [product.parsed for product in self._products]
        self.speller = Speller(self.titles)
        self.one_sort = one_sort(self.parsed)
        self.brief = all(title.brief for title in self.parsed)
        self.edible = {title.edible for title in self.parsed if title.family} == {True}
        families = {title.family for title in self.parsed}
        self.family = families.pop() if len(families) == 1 and "goods" not in families else ""
        steps = zip(*(path.lower().split(" > ") for path in categories), strict=False)
        common = [step[0] for step in takewhile(lambda step: len(set(step)) == 1, steps)]
        self.category = common[-1] if common else ""  # the narrowest that holds them all

    @staticmethod
    def of(catalogue: Catalogue, items: Indices) -> "Likeness":
        """The dearest product comes first, whatever order they are given in."""
        titles, prices = catalogue.titles, catalogue.prices
        order = sorted(items.tolist(), key=lambda item: (-np.fmax(prices[item], 0), titles[item]))
        paths = catalogue.categories
        return _likeness(tuple(titles[i] for i in order), tuple(paths[i] for i in order))

    @cached_property
    def labels(self) -> list[str]:
        """What each product is, in the singular: "teacup & saucer".

        A noun that the lexicon lacks is a guess, trusted only where every title agrees on it.
        Otherwise a short title stands for itself, and a long one gets no label.
        """
        agreed = len(self.titles) > 1 and self.one_sort
        return [p.label() if p.parsed.family or agreed else p.own_name() for p in self._products]

    @cached_property
    def kind(self) -> str:
        """The one noun for several products, if there is one: "bag" for lunch and beach bags."""
        if len(self.titles) < 2 or not all(self.labels):
            return ""
        if self.one_sort and len(set(self.labels)) == 1:
            return self.labels[0]
        everywhere = set.intersection(*({t.head, *map(singular, t.words)} for t in self.parsed))
        heads = Counter(title.head for title in self.parsed if title.head in everywhere)
        return next((head for head, count in heads.most_common(1) if self._agree(head, count)), "")

    @property
    def kinds(self) -> str:
        """The same in the plural, unless it is a food that no title counts."""
        uncounted = self.edible and not any(title.many for title in self.parsed)
        return self.kind if uncounted else plurals(self.kind)

    @cached_property
    def proper(self) -> set[str]:
        """The labels that are a title's own words, not a noun."""
        products = zip(self.labels, self.parsed, strict=True)
        return {label for label, title in products if not (title.family or self.kind)}

    @cached_property
    def mentions(self) -> list[str]:
        """What to call each product in a list. Foods keep their own words: "white bread"."""
        found = []
        for product, label in zip(self._products, self.labels, strict=True):
            title = product.parsed
            if title.edible:
                own = product.own_name()
                plain = (
                    len(title.words) <= _PLAIN_FOOD_WORDS and title.noun in f"{own} {singular(own)}"
                )
                label = (
                    own if plain and not self.shared else plurals(label) if title.many else label
                )
            found.append(label.partition(" & ")[0])
        return found

    @cached_property
    def things(self) -> list[str]:
        """Each mention once, in the plural if there are several; empty if any product has none."""
        counts = Counter(self.mentions)
        many = {
            mention
            for mention, title in zip(self.mentions, self.parsed, strict=True)
            if title.family and not title.edible and (title.many or counts[mention] > 1)
        }
        return [] if "" in counts else [plurals(m) if m in many else m for m in counts]

    @cached_property
    def shared(self) -> list[str]:
        """Descriptions that every title has: "red stripe", "wooden"."""
        if not self._descriptions:
            return []
        every = (
            {part for phrase in each for part in (*phrase, *pairwise(phrase))}
            for each in self._descriptions
        )
        common = set.intersection(*every)
        found: list[list[str]] = []
        for phrase in self._descriptions[0]:
            for before, word in pairwise(("", *phrase)):
                if (before, word) in common:
                    found[-1].append(word)
                elif word in common:
                    found.append([word])
        phrases = dict.fromkeys(" ".join(phrase) for phrase in trimmed(found))
        return list(filter(self._stands_alone, phrases))

    @cached_property
    def range(self) -> str:
        """The brand or design that they share, as opposed to a colour or a material."""
        named = [phrase for phrase in self.shared if any(map(is_name, phrase.split()))]
        brands = [] if self.brief else list(filter(self._opens, named))
        return max(brands or named, key=lambda phrase: phrase.count(" "), default="")

    @cached_property
    def designs(self) -> list[list[str]]:
        """For each product, the descriptions that not all of the others have."""
        common = {word for phrase in self.shared for word in phrase.split()} - {"&"}
        return [
            [" ".join(own) for phrase in each for own in trimmed(runs_between(phrase, common))]
            for each in self._descriptions
        ]

    def _agree(self, head: str, count: int) -> bool:
        """Whether all are one thing, where one long title in several may have been misread."""
        others = [title for title in self.parsed if title.head != head]
        misread = bool(others) and not any(t.brief or t.about or head in t.noun for t in others)
        return self.one_sort or (misread and count > len(others))

    def _opens(self, phrase: str) -> bool:
        return any(product.tokens[0] == phrase.split()[0] for product in self._products)

    def _stands_alone(self, phrase: str) -> bool:
        """In long titles, a shared word may be a scrap of a feature: the "class" of "Class 10"."""
        if " " in phrase or self._opens(phrase):
            return True
        if self.brief:
            return phrase not in _MISLEADING
        return phrase.replace("'", "") in AUDIENCES | MATERIALS | MOODS

    @cached_property
    def _descriptions(self) -> list[list[Phrase]]:
        labels = ("" if label in self.proper else label for label in self.labels)
        return [
            product.descriptions(label if self.kind in label else self.kind)
            for product, label in zip(self._products, labels, strict=True)
        ]


# A bundle is explained and then named, and both start from the same comparison.
_likeness = lru_cache(maxsize=16)(Likeness)
