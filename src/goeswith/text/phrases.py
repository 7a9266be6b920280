"""The parts of one title that can be said again in a name or a sentence, in lower case."""

import re
from collections.abc import Iterable, Iterator
from itertools import dropwhile, groupby, pairwise, takewhile
from typing import TypeAlias

from goeswith.text import words
from goeswith.text.lexicon import WEAK, is_english, nouns
from goeswith.text.spelling import SHOWN_WORD
from goeswith.text.titles import parse_title

Phrase: TypeAlias = tuple[str, ...]

_TOKEN = re.compile(rf"{SHOWN_WORD.pattern}|\S")
_OTHER_PRODUCT = words.word_set("for with fits compatible für mit pour avec")
_SILENT = words.JOINERS | words.PACKS | words.PADDING | (words.SIZES - {"mini"})
# Past this many words, a title is a list of features and keywords.
_TELLING_WORDS = 12
_OWN_NAME_WORDS = 3


class Phrases:
    def __init__(self, title: str) -> None:
        self.parsed = parse_title(title)
        found = _TOKEN.findall(words.readable(title).lower())
        self.tokens = ["&" if token in words.AND else token for token in found]

    def label(self) -> str:
        """The noun in the singular, with what completes it: "paper chain kit", "cup & saucer"."""
        title = self.parsed
        for at, token in enumerate(self.tokens):
            if title.head and words.singular(token).endswith(title.head):
                after, then, *_ = (*self.tokens[at + 1 : at + 3], "", "")
                partner = nouns().get(then) if after == "&" and not title.edible else None
                if partner and partner.family == title.family and not partner.foreign:
                    return f"{title.noun} & {partner.text}"
                return f"{title.noun} kit" if after == "kit" else title.noun
        # An unknown head that is no word of its own is part of a stock code.
        return title.noun if title.family else ""

    def own_name(self) -> str:
        """The first clause without amounts and codes, if it is short: "ticket to ride"."""
        start = dropwhile(lambda token: not token[0].isalpha() or token in _SILENT, self.tokens)
        clause = takewhile(SHOWN_WORD.fullmatch, start)
        kept = [w for w in clause if w not in words.PACKS and not any(map(str.isdigit, w))]
        if len(kept) > 2 and kept[0] in words.MATERIALS | words.COLOURS:
            del kept[0]
        whole = (
            self.parsed.brief and 0 < len(kept) <= _OWN_NAME_WORDS and kept[-1] not in words.JOINERS
        )
        return " ".join(kept) if whole else ""

    def descriptions(self, label: str) -> list[Phrase]:
        """The runs of words that describe the product, less `label`, sizes, amounts and codes."""
        first, *rest = self.tokens[:_TELLING_WORDS] or [""]
        tokens = [first, *takewhile(lambda token: token not in _OTHER_PRODUCT, rest)]
        silent = {token for token in tokens if _is_silent(token, label)}
        silent |= {box for box, of in pairwise(tokens) if of == "of" and box in words.PACKAGING}
        return trimmed(runs_between(tokens, silent))


def is_name(word: str) -> bool:
    """Whether a word could be a brand or a design: it neither describes nor is a product."""
    letters = _letters(word)
    if len(letters) < 3 or letters in words.DESCRIBING:
        return False
    noun = nouns().get(letters)
    return noun is None or (noun.strength == WEAK and not noun.edible and not noun.vague)


def plurals(label: str) -> str:
    """A label in the plural, where it has one that is known."""
    parts = label.split(" & ")
    return " & ".join(words.plural(noun) if is_english(noun) else noun for noun in parts)


def runs_between(tokens: Iterable[str], gaps: set[str]) -> Iterator[Phrase]:
    return (tuple(run) for gap, run in groupby(tokens, gaps.__contains__) if not gap)


def trimmed(phrases: Iterable[Iterable[str]]) -> list[Phrase]:
    """The phrases, with no "&" left dangling."""
    stripped = (" ".join(phrase).strip("& ") for phrase in phrases)
    return [tuple(phrase.split()) for phrase in stripped if phrase]


def _is_silent(token: str, label: str) -> bool:
    letters = _letters(token)
    if not letters.isalpha() or len(letters) < 2 or not _SILENT.isdisjoint(token.split("-")):
        return token != "&"
    # The title may space its noun differently: "cakestand", "note books".
    stem, parts = words.singular(letters), _letters(label).split()
    whole = "".join(parts)
    return stem in parts or whole.startswith(stem) or whole.endswith((stem, letters))


def _letters(text: str) -> str:
    return text.replace("'", "").replace("-", "")
