"""What a name must pass before a shop sees it, whoever wrote it."""

import re
from collections.abc import Sequence

from goeswith.text import parse_title, words_of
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
_CLAIMS = word_set("organic vegan vegetarian gluten kosher halal handmade recycled waterproof free")


def faults(name: str, titles: Sequence[str], *context: str) -> list[str]:
    """Why `name` can't be published for products with these titles; empty if it can.

    A name may use the words of the titles, of the `context` (an intent, a category) and of
    what the products are used for.
    """
    words, each = _stems(name), [_stems(title) for title in titles]
    allowed = {word: max([1, *(title.count(word) for title in each)]) for word in words}
    found = {
        f"longer than {LONGEST_NAME} characters": len(name) > LONGEST_NAME,
        "not plain words": not _PLAIN.fullmatch(name) or name != " ".join(name.split()),
        "badly cased": name.islower() or (name.isupper() and len(name) > 4),
        "holds a stock code or pack size": any(map(str.isdigit, name)) or bool(_AMOUNTS & {*words}),
        "repeats a word": any(words.count(word) > allowed[word] for word in {*words} - JOINERS),
        "ends mid-phrase": name.endswith(tuple("&,:-")) or bool(words and words[-1] in JOINERS),
    }
    # After the last "&" of a list, a claim is about one product.
    general = _stems(name.rpartition(" & ")[0] or name)
    unsaid = [
        word
        for word in words
        if word not in _HARMLESS
        and _COUNTS.get(word) != len(titles)
        and not (all if word in _CLAIMS and word in general else any)(word in t for t in each)
    ]
    implied = _implied(titles, context) if unsaid else set()
    return [fault for fault, present in found.items() if present] + [
        f"nothing supports {word!r}" for word in unsaid if word not in implied
    ]


def _implied(titles: Sequence[str], context: Sequence[str]) -> set[str]:
    """The context, and what the titles mean without saying it: nouns, departments and uses."""
    parsed = [parse_title(title) for title in titles]
    listed = -1 if parsed else 0
    for title in parsed:
        listed &= roles_of(title).listed
    fitting = [use for bit, use in enumerate(uses()) if listed >> bit & 1 or use.intent in context]
    texts = [
        *context,
        *(f"{title.noun} {title.family}" for title in parsed),
        *(f"{use.intent} {use.name}" for use in fitting),
    ]
    return {word for text in texts for word in _stems(text)} - _CLAIMS


def _stems(text: str) -> list[str]:
    return [singular(word) for word in words_of(_POSSESSIVE.sub("", readable(text).lower()))]
