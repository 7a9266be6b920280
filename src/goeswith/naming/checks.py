"""What a name must pass before a shop sees it, whoever wrote it."""

import re
from collections.abc import Sequence
from functools import lru_cache

from goeswith.text import parse_title, same_sort, words_of
from goeswith.text.uses import roles_of, uses
from goeswith.text.words import JOINERS, LETTERS, WEIGHTS, readable, singular, word_set

LONGEST_NAME = 40

_PLAIN = re.compile(rf"(?!.*_)\w(?:(?>{LETTERS})|[ &',:!-])*")
_POSSESSIVE = re.compile(r"'s\b|'")
_AMOUNTS = (WEIGHTS - {"l", "pound"}) | {"dozen", "multipack", "pcs", "count"}
_COUNTS = {"duo": 2, "pair": 2, "two": 2, "trio": 3, "three": 3, "four": 4, "quartet": 4, "five": 5}
# Words that promise nothing about any product (model-written).
_HARMLESS = JOINERS | word_set("""
    set kit bundle collection selection combo mix match matching assortment medley edit pick more
    essential basic staple starter favourite favorite accessory companion partner pairing range
    together better perfect complete everyday daily simple easy happy lovely cosy cozy charming
    delight treat joy fun time day moment corner lover love gift ready go all just
""")
# Words that must be true of every product, not of one.
_CLAIMS = word_set("""
    organic vegan vegetarian gluten kosher halal handmade recycled waterproof free men women
""")


def faults(name: str, titles: Sequence[str], *context: str) -> list[str]:
    """Why `name` can't be published for products with these titles; empty if it can.

    A name may use the words of the titles, of the `context` (an intent, a category) and of
    what the products are used for.
    """
    return Checker(titles, *context).faults(name)


class Checker:
    """Checks any number of names for one bundle."""

    def __init__(self, titles: Sequence[str], *context: str) -> None:
        self._parsed = [parse_title(title) for title in titles]
        self._each = [_singulars(title) for title in titles]
        listed = -1 if titles else 0
        for title in self._parsed:
            listed &= roles_of(title).listed
        fitting = (use for n, use in enumerate(uses()) if listed >> n & 1 or use.intent in context)
        themes = [*context, *(f"{use.intent} {use.name}" for use in fitting)]
        # Words that speak of the whole bundle, and those that speak of some product in it.
        self._of_all = {word for theme in themes for word in _singulars(theme)} - _CLAIMS
        self._of_all |= set.intersection(*map(set, self._each)) if titles else set()
        meant = (_singulars(f"{title.noun} {title.family}") for title in self._parsed)
        self._of_some = {word for words in (*self._each, *meant) for word in words}

    def faults(self, name: str) -> list[str]:
        words = _singulars(name)
        found = {
            f"longer than {LONGEST_NAME} characters": len(name) > LONGEST_NAME,
            "not plain words": not _PLAIN.fullmatch(name) or name != " ".join(name.split()),
            "badly cased": name.islower() or (name.isupper() and len(name) > 4),
            "holds a stock code or pack size": any(map(str.isdigit, name))
            or not _AMOUNTS.isdisjoint(words),
            "repeats a word": self._repeats(words),
            "ends mid-phrase": name.endswith(tuple("&,:-")) or not JOINERS.isdisjoint(words[-1:]),
            "names only some of the products": self._is_partial(words),
        }
        return [fault for fault, present in found.items() if present] + [
            f"nothing supports {word!r}" for word in words if not self._supports(word, name)
        ]

    def _repeats(self, words: Sequence[str]) -> bool:
        """Whether a word comes more often than in any title: "Home Sweet Home" is fine."""
        return any(
            words.count(word) > max([1, *(title.count(word) for title in self._each)])
            for word in set(words) - JOINERS
        )

    def _is_partial(self, words: Sequence[str]) -> bool:
        known = [title for title in self._parsed if title.family]
        named = [title for title in known if _singulars(title.head)[-1] in words]
        if "more" in words or all(_singulars(title.head)[-1] in self._of_all for title in named):
            return False
        return not all(any(same_sort(title, other) for other in named) for title in known)

    def _supports(self, word: str, name: str) -> bool:
        if word in _HARMLESS or word in self._of_all or _COUNTS.get(word) == len(self._each):
            return True
        # After the last "&" of a list, a claim is about one product.
        general = word in _CLAIMS and word in _singulars(name.rpartition(" & ")[0] or name)
        return word in self._of_some and not general


@lru_cache(maxsize=8192)
def _singulars(text: str) -> tuple[str, ...]:
    return tuple(map(singular, words_of(_POSSESSIVE.sub("", readable(text).lower()))))
