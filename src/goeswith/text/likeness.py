"""What a few titles have in common and what tells them apart, in their own lower-case words."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby, pairwise, takewhile
from typing import TypeAlias

import numpy as np

from goeswith.data import Catalogue, Indices
from goeswith.text.lexicon import WEAK, nouns
from goeswith.text.spelling import SHOWN_WORD, Speller
from goeswith.text.titles import Title, parse_title, same_sort
from goeswith.text.words import (
    AUDIENCES,
    DESCRIBING,
    JOINERS,
    MATERIALS,
    MOODS,
    PACKS,
    PADDING,
    SIZES,
    plural,
    singular,
)

Phrase: TypeAlias = tuple[str, ...]

_TOKEN = re.compile(rf"{SHOWN_WORD.pattern}|\S")
_AND = {"and": "&", "+": "&", "und": "&", "et": "&"}
_OTHER_PRODUCT = frozenset({"for", "with", "fits", "compatible", "für", "mit", "pour", "avec"})
_SILENT = JOINERS | PACKS | PADDING | SIZES
# Past this many words, a title is a list of features and keywords.
_TELLING_WORDS = 12
_BRIEF_WORDS = 7


class Likeness:
    def __init__(self, titles: Iterable[str], categories: Iterable[str] = ()) -> None:
        self.titles = list(titles)
        steps = zip(*(path.lower().split(" > ") for path in categories), strict=False)
        common = [step[0] for step in takewhile(lambda step: len(set(step)) == 1, steps)]
        self.category = common[-1] if common else ""  # the narrowest that holds them all
        self.parsed = [parse_title(title) for title in self.titles]
        self.speller = Speller(self.titles)
        self._tokens = [_tokens(title) for title in self.titles]

    @classmethod
    def of(cls, catalogue: Catalogue, items: Indices) -> "Likeness":
        """The dearest product comes first, whatever order they are given in."""
        prices = np.nan_to_num(catalogue.prices[items]).tolist()
        order = sorted(
            zip(prices, items, strict=True), key=lambda p: (-p[0], catalogue.titles[p[1]])
        )
        return cls(
            [catalogue.titles[i] for _, i in order], [catalogue.categories[i] for _, i in order]
        )

    @cached_property
    def one_sort(self) -> bool:
        return bool(self.parsed) and all(same_sort(self.parsed[0], other) for other in self.parsed)

    @cached_property
    def family(self) -> str:
        """The department of every product, if they have the same."""
        families = {title.family for title in self.parsed}
        return families.pop() if len(families) == 1 and "goods" not in families else ""

    @cached_property
    def edible(self) -> bool:
        known = [title.edible for title in self.parsed if title.family]
        return bool(known) and all(known)

    @cached_property
    def brief(self) -> bool:
        """Whether the titles are names, not lists of features."""
        return all(len(title.words) <= _BRIEF_WORDS for title in self.parsed)

    @cached_property
    def kind(self) -> str:
        """The one noun for several products, if there is one: "bag" for lunch and beach bags."""
        if len(self.titles) < 2 or not self.one_sort:
            return ""
        labels, heads = set(self.labels), {title.head for title in self.parsed}
        return labels.pop() if len(labels) == 1 else heads.pop() if len(heads) == 1 else ""

    @cached_property
    def labels(self) -> list[str]:
        """What each product is, in the singular: "teacup & saucer"."""
        return [_label(*product) for product in zip(self.parsed, self._tokens, strict=True)]

    @cached_property
    def things(self) -> list[str]:
        """Each label once, in the plural if there are several; empty if any product has none."""
        if not all(self.labels):
            return []
        counts = Counter(self.labels)
        # Foods are left as their titles have them, since many have no plural.
        many = {
            label
            for label, title in zip(self.labels, self.parsed, strict=True)
            if title.many or (counts[label] > 1 and not title.edible)
        }
        return [plurals(label) if label in many else label for label in counts]

    @cached_property
    def shared(self) -> list[str]:
        """Descriptions that every title has: "red retrospot", "wooden"."""
        if not self._phrases:
            return []
        words = set.intersection(*({w for p in each for w in p} for each in self._phrases))
        pairs = set.intersection(
            *({w for p in each for w in pairwise(p)} for each in self._phrases)
        )
        found: list[list[str]] = []
        for phrase in self._phrases[0]:
            for before, word in pairwise(("", *phrase)):
                if (before, word) in pairs:
                    found[-1].append(word)
                elif word in words:
                    found.append([word])
        phrases = dict.fromkeys(" ".join(phrase) for phrase in _trimmed(found))
        return [phrase for phrase in phrases if self.brief or self._stands_alone(phrase)]

    @cached_property
    def range(self) -> str:
        """The brand or design that they share, as opposed to a colour or a material."""
        named = [phrase for phrase in self.shared if any(map(is_name, phrase.split()))]
        return max(named, key=lambda phrase: phrase.count(" "), default="")

    @cached_property
    def designs(self) -> list[list[str]]:
        """For each product, the descriptions that not all of the others have."""
        common = {word for phrase in self.shared for word in phrase.split()} - {"&"}
        return [
            [" ".join(own) for phrase in each for own in _trimmed(_between(phrase, common))]
            for each in self._phrases
        ]

    def _stands_alone(self, phrase: str) -> bool:
        """In long titles, a shared word may be a scrap of a feature: the "class" of "Class 10"."""
        first = phrase.split()[0]
        opens = any(tokens[0] == first for tokens in self._tokens)
        return opens or " " in phrase or first.replace("'", "") in AUDIENCES | MATERIALS | MOODS

    @cached_property
    def _phrases(self) -> list[list[Phrase]]:
        products = zip(self._tokens, self.labels, strict=True)
        return [_descriptions(tokens, label) for tokens, label in products]


def is_name(word: str) -> bool:
    """Whether a word could be a brand or a design: it neither describes nor is a product."""
    letters = word.replace("'", "").replace("-", "")
    if len(letters) < 3 or letters in DESCRIBING:
        return False
    noun = nouns().get(letters)
    return noun is None or (noun.strength == WEAK and not noun.edible and not noun.vague)


def plurals(label: str) -> str:
    return " & ".join(map(plural, label.split(" & ")))


def _tokens(title: str) -> list[str]:
    found = _TOKEN.findall(html.unescape(title[:400]).lower().replace("’", "'"))
    return [_AND.get(token, token) for token in found]


def _label(title: Title, tokens: list[str]) -> str:
    """The noun, with what completes it: "paper chain kit", "teacup & saucer"."""
    for at, token in enumerate(tokens):
        if title.head and singular(token).endswith(title.head):
            after, then, *_ = (*tokens[at + 1 : at + 3], "", "")
            partner = nouns().get(then) if after == "&" else None
            if partner and partner.family == title.family and not (partner.foreign or title.edible):
                return f"{title.noun} & {partner.text}"
            if after == "kit":
                return f"{title.noun} kit"
    return title.noun


def _descriptions(tokens: list[str], label: str) -> list[Phrase]:
    """The runs of words that describe a product, less its noun, sizes, amounts and codes."""
    tokens = tokens[:_TELLING_WORDS]
    end = next((at for at, token in enumerate(tokens) if at and token in _OTHER_PRODUCT), None)
    parts = label.replace("-", "").split()
    whole = "".join(parts)

    def is_silent(token: str) -> bool:
        letters = token.replace("'", "").replace("-", "")
        if not letters.isalpha() or len(letters) < 2 or not _SILENT.isdisjoint(token.split("-")):
            return token != "&"
        stem = singular(letters)
        return stem in parts or whole.startswith(stem) or whole.endswith((stem, letters))

    return _trimmed(_between(tokens[:end], set(filter(is_silent, tokens))))


def _between(words: Iterable[str], gaps: set[str]) -> Iterator[Phrase]:
    return (tuple(run) for gap, run in groupby(words, gaps.__contains__) if not gap)


def _trimmed(phrases: Iterable[Iterable[str]]) -> list[Phrase]:
    stripped = (" ".join(phrase).strip("& ") for phrase in phrases)
    return [tuple(phrase.split()) for phrase in stripped if phrase]
