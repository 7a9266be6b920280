"""What a few titles have in common and what tells them apart, in their own lower-case words."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import dropwhile, groupby, pairwise, takewhile
from typing import TypeAlias

import numpy as np

from goeswith.data import Catalogue, Indices
from goeswith.text.lexicon import WEAK, is_english, nouns
from goeswith.text.spelling import SHOWN_WORD, Speller
from goeswith.text.titles import Title, one_sort, parse_title
from goeswith.text.words import (
    AND,
    AUDIENCES,
    DESCRIBING,
    JOINERS,
    MATERIALS,
    MOODS,
    PACKAGING,
    PACKS,
    PADDING,
    SIZES,
    plural,
    readable,
    singular,
)

Phrase: TypeAlias = tuple[str, ...]

_TOKEN = re.compile(rf"{SHOWN_WORD.pattern}|\S")
_OTHER_PRODUCT = frozenset({"for", "with", "fits", "compatible", "für", "mit", "pour", "avec"})
_SILENT = JOINERS | PACKS | PADDING | SIZES
# Past this many words, a title is a list of features and keywords.
_TELLING_WORDS = 12
_BRIEF_WORDS = 7
_OWN_NAME_WORDS = 3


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
        return one_sort(self.parsed)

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
        if len(self.titles) < 2 or not (self.one_sort and all(self.labels)):
            return ""
        if len(set(self.labels)) == 1:
            return self.labels[0]
        everywhere = set.intersection(*({t.head, *map(singular, t.words)} for t in self.parsed))
        return next((title.head for title in self.parsed if title.head in everywhere), "")

    @cached_property
    def labels(self) -> list[str]:
        """What each product is, in the singular: "teacup & saucer".

        A noun that the lexicon lacks is a guess, trusted only where every title agrees on it.
        Otherwise a short title stands for itself, and a long one gets no label.
        """
        agreed = len(self.titles) > 1 and self.one_sort
        return [
            _label(title, tokens) if title.family or agreed else _own_name(tokens)
            for title, tokens in zip(self.parsed, self._tokens, strict=True)
        ]

    @cached_property
    def proper(self) -> set[str]:
        """The labels that are a title's own words, not a noun."""
        products = zip(self.labels, self.parsed, strict=True)
        return {label for label, title in products if not (title.family or self.kind)}

    @cached_property
    def things(self) -> list[str]:
        """Each label once, in the plural if there are several; empty if any product has none."""
        if not all(self.labels):
            return []
        labels = [label.partition(" & ")[0] for label in self.labels]
        counts = Counter(labels)
        # Foods are left as their titles have them, since many have no plural.
        many = {
            label
            for label, title in zip(labels, self.parsed, strict=True)
            if title.family and (title.many or (counts[label] > 1 and not title.edible))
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
        labels = ("" if label in self.proper else label for label in self.labels)
        return [
            _descriptions(tokens, label if self.kind in label else self.kind)
            for tokens, label in zip(self._tokens, labels, strict=True)
        ]


def is_name(word: str) -> bool:
    """Whether a word could be a brand or a design: it neither describes nor is a product."""
    letters = word.replace("'", "").replace("-", "")
    if len(letters) < 3 or letters in DESCRIBING:
        return False
    noun = nouns().get(letters)
    return noun is None or (noun.strength == WEAK and not noun.edible and not noun.vague)


def plurals(label: str) -> str:
    return " & ".join(plural(noun) if is_english(noun) else noun for noun in label.split(" & "))


def _tokens(title: str) -> list[str]:
    return ["&" if token in AND else token for token in _TOKEN.findall(readable(title).lower())]


def _label(title: Title, tokens: list[str]) -> str:
    """The noun, with what completes it: "paper chain kit", "teacup & saucer"."""
    for at, token in enumerate(tokens):
        if title.head and singular(token).endswith(title.head):
            after, then, *_ = (*tokens[at + 1 : at + 3], "", "")
            partner = nouns().get(then) if after == "&" else None
            if partner and partner.family == title.family and not (partner.foreign or title.edible):
                return f"{title.noun} & {partner.text}"
            return f"{title.noun} kit" if after == "kit" else title.noun
    # Otherwise an unknown head is part of a stock code.
    return title.noun if title.family else ""


def _own_name(tokens: list[str]) -> str:
    """The first clause without amounts and codes, if it is short: "ticket to ride"."""
    clause = takewhile(SHOWN_WORD.fullmatch, dropwhile(lambda t: not t[0].isalpha(), tokens))
    words = [word for word in clause if word not in PACKS and not any(map(str.isdigit, word))]
    words = list(dropwhile(JOINERS.__contains__, words))
    tells = 0 < len(words) <= _OWN_NAME_WORDS and not set(words) <= _SILENT
    return " ".join(words) if tells and words[-1] not in JOINERS else ""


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

    containers = {
        token for token, after in pairwise(tokens) if after == "of" and token in PACKAGING
    }
    return _trimmed(_between(tokens[:end], {*filter(is_silent, tokens), *containers}))


def _between(words: Iterable[str], gaps: set[str]) -> Iterator[Phrase]:
    return (tuple(run) for gap, run in groupby(words, gaps.__contains__) if not gap)


def _trimmed(phrases: Iterable[Iterable[str]]) -> list[Phrase]:
    stripped = (" ".join(phrase).strip("& ") for phrase in phrases)
    return [tuple(phrase.split()) for phrase in stripped if phrase]
