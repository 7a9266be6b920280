"""The noun of a title that has no listed one, by where the shop's titles put their words."""

import re
from collections import Counter
from itertools import pairwise, takewhile

from goeswith.text import Title, words_of
from goeswith.text.heads import BREAKS, in_a_phrase, tells
from goeswith.text.language import FOREIGN_JOINERS, Language
from goeswith.text.lexicon import nouns
from goeswith.text.titles import tokens_of
from goeswith.text.words import CATCH_ALL, common_start, singular

# A word that is seldom where the noun stands describes other things: the "chicken" of a menu.
HEAD_SHARE = 0.4
SHORTEST_STEM = 4
FEWEST_COMPOUNDS = 4  # for a noun that is no title's own
SHORTEST_MISSPELT = 7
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
        for at, (before, word) in enumerate(pairwise(["", *clause]))
        if (tells(word) or _UNSPACED.match(word))
        and word not in silent
        and not (before.isdigit() and len(word) <= 3)  # a unit
        and not (language.english and in_a_phrase(clause, at))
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
    stems = _misspellings(counts) if language.english else _compound_stems(sorted(heads))
    chosen = [stems.get(head, head) for head in chosen]
    counts = Counter(chosen)
    return [head if counts[head] > 1 or head in nouns() else "" for head in chosen]


def _misspellings(counts: Counter[str]) -> dict[str, str]:
    """Long, unlisted nouns that differ by one inner letter, under the commoner: "capuccino"."""
    found = {}
    for word in counts:
        for short in (word[:at] + word[at + 1 :] for at in range(2, len(word) - 2)):
            if len(short) >= SHORTEST_MISSPELT and short in counts and word not in nouns():
                rarer, commoner = sorted((short, word), key=counts.__getitem__)
                found[rarer] = commoner
    return found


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


def in_full(head: str, titles: list[Title], language: Language, counts: Counter[str]) -> list[str]:
    """Each title's noun, with the words that it never stands without: "chow mein".

    Where each has such a word but not the same one, as "lo mein" has, they are several sorts.
    """
    step = 1 if language.head_first else -1
    runs = {}  # by title, the words from the noun inwards
    for words in (title.words for title in titles):
        if head in (stems := [*map(singular, words)]):
            runs[words] = words[stems.index(head) :: step]
    distinct = [*dict.fromkeys(runs.values())] or [(head,)]
    shared = common_start(distinct) if len(runs) > 1 or language.head_first else []
    shared = [*takewhile(lambda word: word not in FOREIGN_JOINERS, shared[:LONGEST_NOUN])]
    beside = Counter(singular(run[1]) if run[1:] else "" for run in runs.values())
    bound = all(counts[word] == count > 1 for word, count in beside.items())
    if bound and beside.total() == len(titles) and len(beside) > 1:
        return [" ".join(runs[title.words][:2][::step]) for title in titles]
    return [" ".join((shared or distinct[0][:1])[::step])] * len(titles)
