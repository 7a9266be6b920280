"""What a product title says the product is."""

import re
from functools import lru_cache
from typing import NamedTuple

from goeswith.text.heads import BREAKS, head_and_host, tells
from goeswith.text.lexicon import SURE, WEAK
from goeswith.text.words import LETTERS, PACKS, SIZES, readable

_POSSESSIVE = re.compile(r"'s\b")
_TOKEN = re.compile(rf"{LETTERS}|[,()\[\]|;:–—&+]| - | / ")
_AMOUNT = re.compile(r"(?:\d+x)?\d+([^\W\d]*)")
_BRIEF_WORDS = 7
_BEFORE_AMOUNT = BREAKS | PACKS | SIZES | {"uk", "us", "eu"}


class Title(NamedTuple):
    words: tuple[str, ...]  # lower case, without stock codes and pack sizes
    models: tuple[str, ...] = ()  # words with digits that are not amounts: "d600"
    numbers: tuple[str, ...] = ()  # numbers that are not amounts or sizes: the 5 of "iPhone 5"
    head: str = ""  # the singular noun for what the product is; empty if there is none
    noun: str = ""  # the same in full: "alarm clock"
    sort: str = ""  # shared with near-synonyms: "cup" for a mug
    general: str = ""  # the same, but apart from merely related things: a saddle is no pedal
    family: str = ""  # its department, "tableware"; empty if the noun is not a known one
    edible: bool = False
    many: bool = False  # whether the title has the noun in the plural
    vague: bool = False  # whether the head says little alone: "holder"
    about: str = ""  # the sort of thing that it is for: "wine" for a wine rack
    sure: bool = False  # whether the noun is one that seldom describes another product
    listed: bool = False  # whether it is a known noun, and more than a flavour or material

    @property
    def brief(self) -> bool:
        """Whether the title is a name, not a list of features."""
        return len(self.words) <= _BRIEF_WORDS


def tokens_of(title: str) -> list[str]:
    """Lower-case words, and the punctuation that ends a clause."""
    return _TOKEN.findall(_POSSESSIVE.sub("s", readable(title).lower()))


@lru_cache(maxsize=8192)  # detection, explanation and naming each ask about the same titles
def parse_title(title: str) -> Title:
    tokens = tokens_of(title)
    words = tuple([token for token in tokens if token.isalpha() and token not in PACKS])
    coded = [at for at, token in enumerate(tokens) if not token.isalpha() and token.isalnum()]
    models = tuple([tokens[at] for at in coded if not _is_amount(tokens[at])])
    numbers = tuple(
        [tokens[at] for at in coded if tokens[at].isdigit() and _identifies(tokens, at)]
    )
    found, host = head_and_host(tokens)
    if found is None:
        return Title(words, models, numbers)
    entry, written = found.noun, tokens[found.end - 1]
    noun, sort = written if entry.foreign else entry.text, entry.sort
    if entry.vague and host and host.end == found.start:
        noun, sort = f"{host.noun.text} {noun}", f"{host.noun.sort} {sort}"
    elif entry.vague and entry.family and found.start and tells(tokens[found.start - 1]):
        noun = f"{tokens[found.start - 1]} {noun}"
    return Title(
        words,
        models,
        numbers,
        head=entry.text.rpartition(" ")[2],
        noun=noun,
        sort=sort,
        general=entry.general,
        family=entry.family,
        edible=entry.edible,
        many=written.endswith("s") and not noun.endswith(written),
        vague=entry.vague,
        about=host.noun.sort if host else "",
        sure=found.strength == SURE,
        listed=found.strength > WEAK,
    )


def _is_amount(token: str) -> bool:
    amount = _AMOUNT.fullmatch(token)
    return amount is not None and (not amount[1] or amount[1] in PACKS or amount[1] in SIZES)


def _identifies(tokens: list[str], at: int) -> bool:
    """Whether a number is part of a name, unlike those of "6 Cups", "Size 10" and "1.5 l"."""
    before = tokens[at - 1] if at else ","
    after = next((token for token in tokens[at + 1 : at + 3] if not token.isdigit()), "")
    if before.isdigit():
        return _identifies(tokens, at - 1)
    return before not in _BEFORE_AMOUNT and after not in PACKS and not _is_amount(after)
