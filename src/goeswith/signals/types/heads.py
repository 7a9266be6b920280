"""The noun of a title that has no listed one, by where the shop's titles put their words."""

import re
from collections import Counter
from itertools import takewhile

from goeswith.text import Title, words_of
from goeswith.text.heads import BREAKS, tells
from goeswith.text.language import FOREIGN_JOINERS, Language
from goeswith.text.lexicon import nouns
from goeswith.text.titles import tokens_of
from goeswith.text.words import CATCH_ALL, common_start, singular

# A word that is seldom where the noun stands describes other things: the "chicken" of a menu.
HEAD_SHARE = 0.4
SHORTEST_STEM = 4
FEWEST_COMPOUNDS = 4  # for a noun that is no title's own
LONGEST_NOUN = 3  # words
_CODE = re.compile(r"\b[A-Za-z]+-\d\S*")
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7af]")


def head_words(title: str, vendor: str, language: Language) -> list[str]:
    """The words of a title's first clause that could be its noun, likeliest first."""
    first, *rest = tokens_of(_CODE.sub(" ", title)) or [""]
    clause = [first, *takewhile(lambda token: token not in BREAKS, rest)]
    silent = FOREIGN_JOINERS | CATCH_ALL | {*words_of(vendor)}
    words = [
        singular(word)
        for before, word in zip(["", *clause], clause, strict=False)
        if (tells(word) or _UNSPACED.match(word))
        and word not in silent
        and not (before.isdigit() and len(word) <= 3)  # a unit
    ]
    return words if language.head_first else words[::-1]


def agreed_heads(
    candidates: list[list[str]], word_counts: Counter[str], language: Language
) -> list[str]:
    """Each title's noun, if the shop's other titles bear it out."""
    counts = Counter(words[0] for words in candidates if words)
    heads = {word for word, count in counts.items() if count >= HEAD_SHARE * word_counts[word]}
    common = {word for word in heads if counts[word] > 1}
    chosen = [
        next((w for at, w in enumerate(words) if w in (common if at else heads)), "")
        for words in candidates
    ]
    if not language.english:
        stems = _compound_stems(sorted(heads))
        chosen = [stems.get(head, head) for head in chosen]
    counts = Counter(chosen)
    return [head if counts[head] > 1 or head in nouns() else "" for head in chosen]


def _compound_stems(words: list[str]) -> dict[str, str]:
    """The noun within each compound that shares it: "taart" for "appeltaart" and "kersentaart"."""
    parts = {word: _parts(word) for word in words}
    counts = Counter(part for each in parts.values() for part in each)
    stems = {}
    for word, each in parts.items():
        shared = [
            part for part in each if counts[part] >= (2 if part in parts else FEWEST_COMPOUNDS)
        ]
        if shared:
            stems[word] = max(shared, key=lambda part: (counts[part], len(part)))
    return stems


def _parts(word: str) -> list[str]:
    """Where a compound's noun may be: first in Thai, Lao and Khmer, and last elsewhere."""
    if not _UNSPACED.match(word):
        return [word[at:] for at in range(len(word) - SHORTEST_STEM) if at not in (1, 2)]
    if word < "\u3040":
        return [word[:end] for end in range(SHORTEST_STEM, len(word) + 1)]
    return [word[at:] for at in range(len(word) - 1)]


def in_full(head: str, titles: list[Title]) -> str:
    """A noun as its titles write it, with the words that always lead up to it: "chow mein"."""
    leads = []
    for title in titles:
        at = next((at for at, word in enumerate(title.words) if singular(word) == head), None)
        leads.append([head] if at is None else list(title.words[at::-1]))
    shared = common_start(leads) if len(set(map(tuple, leads))) > 1 else leads[0][:1]
    return " ".join(reversed(shared[:LONGEST_NOUN] or leads[0][:1]))
