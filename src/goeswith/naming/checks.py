"""What a name must pass before a shop sees it, whoever wrote it."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache

from goeswith.text.language import FOREIGN_JOINERS
from goeswith.text.likeness import Likeness
from goeswith.text.mentions import Mention, Product
from goeswith.text.names import MODEL
from goeswith.text.uses import roles_of, uses
from goeswith.text.words import CATCH_ALL, JOINERS, LETTERS, WEIGHTS, readable, singular, word_set

LONGEST_NAME = 40
LONGEST_INTENT = 60
MOST_TYPE_WORDS = 3

_PLAIN = re.compile(rf"(?!.*_)\w(?:(?>{LETTERS})|[ &+',:!×-])*")
_POSSESSIVE = re.compile(r"'s\b|'")
_WORD = re.compile(LETTERS)
_AMOUNTS = (WEIGHTS - {"l", "pound"}) | {"dozen", "multipack", "pcs", "count"}
_COUNTS = {"duo": 2, "pair": 2, "two": 2, "trio": 3, "three": 3, "four": 4, "quartet": 4, "five": 5}
_JOINERS = JOINERS | FOREIGN_JOINERS
# Words that promise nothing about any product (model-written).
_HARMLESS = word_set("""
    set kit bundle collection selection combo mix match matching assortment medley edit pick
    essential basic staple starter favourite favorite accessory companion partner pairing
    together better perfect complete everyday daily simple easy happy lovely cosy cozy charming
    delight treat joy fun time day moment corner lover love gift ready go all just
""")
_DOING = word_set("""
    having making enjoying serving sharing preparing setting getting putting keeping starting going
    ordering choosing wearing using up out home night evening
""")
_EATING = word_set("meal eating dinner")
# Words that must be true of every product, not of one.
CLAIMS = word_set("""
    organic vegan vegetarian gluten kosher halal handmade recycled waterproof free men women
""")


def faults(name: str, titles: Sequence[str], *context: str) -> list[str]:
    """Why `name` can't be published for products with these titles; empty if it can.

    A name may use the words of the titles, of the `context` (an intent, a category) and of
    what the products are used for.
    """
    return Checker(Likeness(Mention(Product(title)) for title in titles), *context).faults(name)


def is_type_of(label: str, title: str) -> bool:
    """Whether a label is a few plain words for a sort of thing, with no claim of its own."""
    words = singulars(label)
    return (
        bool(_PLAIN.fullmatch(label))
        and len(label) <= LONGEST_NAME
        and len(words) <= MOST_TYPE_WORDS
        and not any(map(str.isdigit, label))
        and label.lower().split()[-1] not in CATCH_ALL
        and CLAIMS.intersection(words) <= set(singulars(title))
    )


class Checker:
    """Checks any number of names for one bundle."""

    def __init__(self, alike: Likeness, *context: str) -> None:
        self._alike, self._context = alike, context
        self._each = [
            singulars(f"{m.product.title} {m.product.type * m.product.stated}")
            for m in alike.mentions
        ]

    def is_well_formed(self, name: str) -> bool:
        return not self._faults_of_form(name)

    def faults(self, name: str) -> list[str]:
        words = singulars(name)
        partial = ["names only some of the products"] if self._is_partial(words) else []
        unsupported = [f"nothing supports {w!r}" for w in words if not self._supports(w, name)]
        return [*self._faults_of_form(name), *partial, *unsupported]

    def is_intent(self, intent: str) -> bool:
        """Whether it is an activity, all of whose words the products support."""
        words = singulars(intent)
        free = _DOING | (_EATING if self._alike.food else frozenset())
        return (
            bool(_PLAIN.fullmatch(intent))
            and len(intent) <= LONGEST_INTENT
            and words[0].endswith("ing")
            and not any(map(str.isdigit, intent))
            and not set(words) <= _DOING | _JOINERS
            and not self._is_partial(words)
            and all(word in free or self._supports(word, intent) for word in words)
        )

    def _faults_of_form(self, name: str) -> list[str]:
        words = singulars(name)
        uncounted = name.removeprefix(f"{len(self._each)} × ").removesuffix(
            f" + {len(self._each) - 1}"
        )
        for model in MODEL.findall(" ".join(m.name for m in self._alike.mentions)):
            uncounted = re.sub(model, "", uncounted, flags=re.IGNORECASE)
        if self._alike.one_product:
            uncounted = uncounted.partition(": ")[0]
        loose_end = name.endswith(tuple("&+,:-")) or not _JOINERS.isdisjoint(words[-1:])
        found = {
            f"longer than {LONGEST_NAME} characters": len(name) > LONGEST_NAME,
            "not plain words": not _PLAIN.fullmatch(name) or name != " ".join(name.split()),
            "badly cased": name.islower() or (name.isupper() and len(name) > 4),
            "holds a stock code or pack size": any(map(str.isdigit, uncounted))
            or not _AMOUNTS.isdisjoint(singulars(uncounted)),
            "repeats a word": self._repeats(words),
            "ends mid-phrase": loose_end,
        }
        return [fault for fault, present in found.items() if present]

    def _repeats(self, words: Sequence[str]) -> bool:
        """Whether a word comes more often than in any title: "Home Sweet Home" is fine.

        Outside English, only whole names are safe to list: "Tarta de pera + Tarta al ron".
        """
        count = max if self._alike.english else sum
        return any(
            words.count(word)
            > max(1, count([0, *(singulars(t).count(word) for t in self._alike.titles)]))
            for word in set(words) - _JOINERS
        )

    def _is_partial(self, words: Sequence[str]) -> bool:
        """Whether it says what some products are, and leaves another sort out."""
        known = [mention for mention in self._alike.mentions if mention.noun]
        heads = {mention: singulars(mention.noun.partition(" & ")[0])[-1:] for mention in known}
        named = [mention for mention in known if set(heads[mention]) <= set(words)]
        if all(set(heads[mention]) <= self._of_all for mention in named):
            return False
        sorts = {mention.meaning.sort or mention.noun for mention in named}
        return any((mention.meaning.sort or mention.noun) not in sorts for mention in known)

    def _supports(self, word: str, name: str) -> bool:
        counted = _COUNTS.get(word) == len(self._each)
        if counted or word in _HARMLESS or word in _JOINERS or word in self._of_all:
            return True
        # After the last "&" of a list, a claim is about one product.
        general = word in CLAIMS and word in singulars(name.rpartition(" & ")[0] or name)
        return word in self._of_some and not general

    @cached_property
    def _of_all(self) -> set[str]:
        """Words that speak of the whole bundle."""
        listed = -1 if self._each else 0
        for title in self._alike.meanings:
            listed &= roles_of(title).listed
        fitting = (u for n, u in enumerate(uses()) if listed >> n & 1 or u.intent in self._context)
        themes = [*self._context, self._alike.category, *(f"{u.intent} {u.name}" for u in fitting)]
        common = set.intersection(*map(set, self._each)) if self._each else set()
        return {word for theme in themes for word in singulars(theme)} - CLAIMS | common

    @cached_property
    def _of_some(self) -> set[str]:
        """Words that speak of some product in it."""
        meant = (
            singulars(f"{m.noun} {m.type_name} {m.meaning.family} {self._alike.vendor}")
            for m in self._alike.mentions
        )
        return {word for words in (*self._each, *meant) for word in words}


@lru_cache(maxsize=8192)
def singulars(text: str) -> tuple[str, ...]:
    return tuple(map(singular, _WORD.findall(_POSSESSIVE.sub("", readable(text).lower()))))
