"""Writing a title's words back out: in lists, and in the right letter case."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from goeswith.text.language import FOREIGN_JOINERS
from goeswith.text.lexicon import nouns
from goeswith.text.words import DESCRIBING, LETTERS, readable, word_set

# A word as it is shown, with its apostrophes and hyphens: "men's", "t-light".
SHOWN_WORD = re.compile(rf"{LETTERS}(?:['-]{LETTERS})*")
_STARTS = re.compile(r"(?:^|(?<=[×+/:] ))[^\W\d]+")
# Initials, such as "DK" and "PZ", but for titles and saints; and Roman numerals.
_INITIALS = re.compile("(?!(st|mr|mrs|ms|dr)$)[b-df-hj-np-tv-xz]{2,3}|iii?|iv")
_MINOR = word_set("a an and of for the in on to with or") | FOREIGN_JOINERS
_KNOWN = (
    "BBQ CD CPU DIY DSLR DVD GoPro GPS HD HDD HDMI HDTV IPA iMac iPad iPhone iPod LCD LED LP "
    "MacBook microSD PC PlayStation RAM SD SLR SPF SSD TV UK USA USB UV VGA"
)
_SPELLINGS = {word.lower(): word for word in _KNOWN.split()} | {
    f"{who}s": f"{who.capitalize()}'s" for who in ("men", "women", "child", "children")
}
_LONGEST_ACRONYM = 4
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


class Speller:
    """Cases lower-case text, keeping the shop's own spelling of words such as "eForCity"."""

    def __init__(self, titles: Iterable[str], english: bool = True) -> None:
        self._spellings = dict(_SPELLINGS)
        for title in titles:
            words = [word for word in SHOWN_WORD.findall(readable(title)) if not word.isdigit()]
            if not english and not (title.isupper() or title.islower()):
                # Other languages have their own rules for capitals, which the shop knows.
                self._spellings |= {word.lower(): word for word in words}
            # Where most words are in capitals, capitals say nothing about any one of them.
            if 2 * sum(word.isupper() for word in words) <= len(words):
                for word in filter(_has_own_case, words):
                    self._spellings.setdefault(word.lower(), word)

    def heading(self, text: str) -> str:
        cased = SHOWN_WORD.sub(self._heading_word, text)
        return _STARTS.sub(
            lambda word: word[0].capitalize() if word[0].islower() else word[0], cased
        )

    def prose(self, text: str) -> str:
        return SHOWN_WORD.sub(lambda word: self._own(word[0]) or word[0], text)

    def _heading_word(self, match: re.Match[str]) -> str:
        word = match[0]
        if match.start() and word in _MINOR:
            return word
        parts = (
            self._own(part) or (part.upper() if _INITIALS.fullmatch(part) else part.capitalize())
            for part in word.split("-")
        )
        return self._own(word) or "-".join(parts)

    def _own(self, word: str) -> str:
        stem = self._spellings.get(word[:-1]) if word.endswith("s") else None
        return self._spellings.get(word) or (f"{stem}s" if stem else "")


@lru_cache(maxsize=65_536)
def as_heading(text: str) -> str:
    """Text that is all in one case, with capitals as in a heading. Any other keeps its own."""
    text = " ".join(readable(text).split())
    return Speller([]).heading(text.lower()) if text.isupper() or text.islower() else text


def listing(words: Sequence[str], last: str = "and") -> str:
    """As in "cups, plates and napkins"."""
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def spelled_number(number: int) -> str:
    return _NUMBERS[number] if number < len(_NUMBERS) else f"{number:,}"


def _has_own_case(word: str) -> bool:
    if word.isupper():
        return (
            1 < len(word) <= _LONGEST_ACRONYM
            and word.lower() not in DESCRIBING
            and word.lower() not in nouns()
        )
    return "-" not in word and word[1:] != word[1:].lower()
