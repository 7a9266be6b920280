"""Spelling out what a till has cut short or run together, where the shop's other text shows how."""

import re
from collections.abc import Sequence
from functools import cached_property

from goeswith.text.lexicon import nouns
from goeswith.text.titles import parse_title
from goeswith.text.words import COLOURS, DESCRIBING, MOODS, SIZES, words_of

SAMPLED_TEXTS = 5000
_VOWELLESS = re.compile(r"(?<![\w'-])[b-df-hj-np-tv-xz]{2,}(?![\w'-])", re.IGNORECASE)
_LONG_WORD = re.compile("[A-Za-z]{10,}")


class Shorthand:
    def __init__(self, columns: Sequence[Sequence[str]]) -> None:
        self._columns = columns

    def title(self, title: str) -> str:
        """In full: "LARGE FRZN PEAS" is frozen, and "CROIS JB BRIE" a croissant."""
        if not title.isupper() or not _abbreviations(title):
            return title
        first, _, rest = title.partition(" ")
        if not parse_title(title).family and (food := self._food(first.lower())):
            title = f"{food} {rest}"
        return self._described(title).upper()

    def label(self, label: str) -> str:
        """The same for a type, whose list may have lost its slashes: "Jamhoneysyrups"."""
        return _LONG_WORD.sub(lambda word: _parted(word[0]), self._described(label))

    def _described(self, text: str) -> str:
        """Only describing words are guessed, since "BLT" is no belt. Two letters could be many."""

        def in_full(found: re.Match[str]) -> str:
            short = found[0].lower()
            if short in DESCRIBING or (len(short) == 2 and found.start()):
                return found[0]
            among = SIZES | MOODS | COLOURS if len(short) > 3 else SIZES
            skeleton = ".*".join(short) + "e?"
            fitting = {w for w in among & self._words if re.fullmatch(skeleton, w)}
            fitting -= {f"{word}e" for word in fitting}  # "grand", "grande"
            return fitting.pop().capitalize() if len(fitting) == 1 else found[0]

        return _VOWELLESS.sub(in_full, text)

    def _food(self, start: str) -> str:
        """The one food, among the shop's words, that starts so."""
        found = (nouns().get(word) for word in self._words if word.startswith(start))
        fitting = {noun.text for noun in found if noun and noun.edible}
        return fitting.pop() if len(fitting) == 1 and len(start) > 3 else ""

    @cached_property
    def _words(self) -> frozenset[str]:
        samples = (texts[:: len(texts) // SAMPLED_TEXTS + 1] for texts in self._columns)
        return frozenset(words_of(" ".join(set().union(*samples))))


def _abbreviations(text: str) -> list[str]:
    return [word for word in _VOWELLESS.findall(text) if word.lower() not in DESCRIBING]


def _parted(word: str) -> str:
    """Two foods and more are a list. Two alone may be a word: "cheeseburger"."""
    known, letters = nouns(), word.lower()
    for first in range(len(word) - 6, 2, -1):
        for second in range(len(word), first + 2, -1):
            one, other = known.get(letters[:first]), known.get(letters[first:second])
            if one and other and letters not in known:
                parts = word[:first], word[first:second], word[second:]
                is_list = one.edible and other.edible and len(parts[2]) > 2
                return "/".join(map(str.capitalize, parts)) if is_list else word
    return word
