"""What a product title says the product is."""

import html
import re
from typing import NamedTuple

from goeswith.text.lexicon import DOUBTFUL, SURE, WEAK, Noun, beginnings, compound_ending, nouns
from goeswith.text.words import COLOURS, DESCRIBING, JOINERS, PACKS, SIZES, WEIGHTS, singular

_LONGEST_TITLE = 400
_POSSESSIVE = re.compile(r"['’`]s\b")
_TOKEN = re.compile(r"[^\W_]+|[,()\[\]|;:–—&+]| - | / ")
_AMOUNT = re.compile(r"\d*x?\d+([^\W\d]*)")
_AND = frozenset({"and", "&", "+", "und", "et"})
# What follows one of these is another product, or a part of this one.
_PREPOSITIONS = frozenset(
    {"for", "with", "w", "fits", "includes", "in", "on", "of", "by", "from"}
    | {"für", "mit", "aus", "pour", "avec", "à", "au", "aux", "de", "du", "en"}
)
_BREAKS = _PREPOSITIONS | {*",()[]|;:–—", " - ", " / "}
_PACKAGING = frozenset({"bag", "box", "bottle", "jar", "tin", "pouch", "tube", "container", "cup"})
_FOOD_WEIGHTS = frozenset({"g", "kg", "oz", "ounce", "ounces", "lb", "pound"})
_CONTENTS = WEIGHTS | {"count", "ct"}
_BEFORE_AMOUNT = _BREAKS | PACKS | SIZES | {"uk", "us", "eu"}
# A noun only describes when it follows one of its words here, or comes before one of the next.
_FEATURES = {"sleeve": {"long", "short", "cap", "half", "4"}, "top": {"high", "low", "hi", "lace"}}
_DESCRIBERS = frozenset({"free", "shaped", "shape", "cut", "print", "scented", "flavored", "neck"})
# A noun this many words past an equally good one is a keyword that the seller piled on.
_REACH = 3
_BRAND_WORDS = 2
_VARYING = COLOURS | SIZES | PACKS | JOINERS | {"dark", "light", "pale", "colour", "color"}


class Title(NamedTuple):
    words: tuple[str, ...]  # lower case, without stock codes and pack sizes
    head: str = ""  # the singular noun for what the product is; empty if there is none
    noun: str = ""  # the same in full: "alarm clock"
    sort: str = ""  # shared with near-synonyms: "cup" for a mug
    family: str = ""  # its department, "tableware"; empty if the noun is not a known one
    edible: bool = False
    many: bool = False  # whether the title has the noun in the plural
    vague: bool = False  # whether the head says little alone: "holder"
    about: str = ""  # the sort of thing that it is for: "wine" for a wine rack
    models: tuple[str, ...] = ()  # words with digits that are not amounts: "d600"
    numbers: tuple[str, ...] = ()  # numbers that are not amounts or sizes: the 5 of "iPhone 5"


class _Match(NamedTuple):
    start: int
    end: int
    noun: Noun
    strength: int


def parse_title(title: str) -> Title:
    tokens = _TOKEN.findall(_POSSESSIVE.sub("s", html.unescape(title[:_LONGEST_TITLE]).lower()))
    words = tuple([token for token in tokens if token.isalpha() and token not in PACKS])
    models = tuple([t for t in tokens if not t.isalpha() and t.isalnum() and not _is_amount(t)])
    numbers = tuple([t for at, t in enumerate(tokens) if t.isdigit() and _identifies(tokens, at)])
    matches = _matches(tokens)
    best = _best(tokens, matches)
    best = _unknown_head(tokens, best) or best
    if best is None:
        return Title(words, models=models, numbers=numbers)
    entry, written = best.noun, tokens[best.end - 1]
    noun, sort = written if entry.foreign else entry.text, entry.sort
    host = _host(tokens, best, matches)
    if entry.vague and host and host.end == best.start:
        noun, sort = f"{host.noun.text} {noun}", f"{host.noun.sort} {sort}"
    elif entry.vague and entry.family and best.start and _tells(tokens[best.start - 1]):
        noun = f"{tokens[best.start - 1]} {noun}"
    head = entry.text.rpartition(" ")[2]
    many = written.endswith("s") and not noun.endswith(written)
    about = host.noun.sort if host else ""
    return Title(
        words,
        head,
        noun,
        sort,
        entry.family,
        entry.edible,
        many,
        entry.vague,
        about,
        models,
        numbers,
    )


def same_sort(first: Title, second: Title) -> bool:
    """Whether two products are one sort of thing, in whatever design, size or flavour."""
    if first.sort == second.sort:
        return bool(first.sort)
    # A plain "rack" may be any rack, but a wine rack is not a shoe rack.
    plain = first.vague and second.vague and not (first.about and second.about)
    return plain and first.head == second.head


def _stems(title: Title) -> set[str]:
    return {singular(word) for word in title.words if word not in _VARYING}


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


def _matches(tokens: list[str]) -> list[_Match]:
    """Known nouns from left to right, each as long as it can be."""
    known, begun = nouns(), beginnings()
    found, start, count = [], 0, len(tokens)
    while start < count:
        letters = tokens[start]
        noun, end, ahead = known.get(letters), start + 1, start + 1
        while letters in begun and ahead < count:
            letters += tokens[ahead]
            ahead += 1
            if letters in known:
                noun, end = known[letters], ahead
        if noun is None and len(tokens[start]) > 6:
            noun = compound_ending(tokens[start])
        if noun:
            found.append(_Match(start, end, noun, _strength(tokens, start, end, noun)))
        start = end
    return found


def _strength(tokens: list[str], start: int, end: int, noun: Noun) -> int:
    """The noun's own strength, unless its neighbours show that it only describes or packs."""
    before = tokens[start - 1] if start else ""
    after = tokens[end] if end < len(tokens) else ""
    if after in _DESCRIBERS or before in _FEATURES.get(tokens[start], ()):
        return 0
    if noun.text in _PACKAGING and (after == "of" or _sold_by_weight(tokens, start)):
        return 0
    if start < _BRAND_WORDS and noun.strength == SURE and _is_food_brand(tokens, end):
        return 0
    if noun.strength == WEAK and tokens[start] in DESCRIBING:
        return 0
    return noun.strength


def _sold_by_weight(tokens: list[str], container: int) -> bool:
    """Whether a container comes after an amount ("12 oz Bag") or holds food ("Tea Tin 100g")."""
    units = [at for at, token in enumerate(tokens) if token.lstrip("0123456789") in _CONTENTS]
    food = any(noun and noun.edible for noun in map(nouns().get, tokens[:container]))
    later_clause = not _BREAKS.isdisjoint(tokens[:container])
    return bool(units) and (food or later_clause or container - 1 in units)


def _is_food_brand(tokens: list[str], end: int) -> bool:
    """Whether a food and its weight come later, as in "Pan Masters Baked Beans 400g"."""
    later = tokens[end:]
    weighed = any(token.lstrip("0123456789") in _FOOD_WEIGHTS for token in later)
    return weighed and any(n and n.edible and n.strength > WEAK for n in map(nouns().get, later))


def _best(tokens: list[str], matches: list[_Match]) -> _Match | None:
    """The last of the strongest nouns in the first clause that has a good one."""
    if not matches:
        return None
    best = matches[0]
    for match in matches[1:]:
        between = tokens[best.end : match.start]
        if best.strength and not _BREAKS.isdisjoint(between):
            packs = match.noun.text in _PACKAGING
            if packs or best.strength >= DOUBTFUL or match.strength < DOUBTFUL:
                break
        if match.strength > best.strength or _continues(best, between, match):
            best = match
    return best


def _continues(best: _Match, between: list[str], match: _Match) -> bool:
    """Whether `best` only describes the later noun, as in "Strap Watch" but not "Case iPad"."""
    if match.strength == best.strength:
        return len(between) <= _REACH and not (len(between) == 1 and between[0] in _AND)
    related = match.noun.edible or match.noun.family == best.noun.family == "electronics"
    return match.strength == DOUBTFUL and not between and not related


def _unknown_head(tokens: list[str], best: _Match | None) -> _Match | None:
    """The last word of the first clause, if it is likelier to be the product than `best`."""
    if best and best.strength == SURE:
        return None
    last = None
    for at, token in enumerate(tokens):
        if last is not None and token in _BREAKS:
            break
        if _tells(token):
            last = at
    if last is None or tokens[last] in nouns() or (best and not _outranks(tokens, last, best)):
        return None
    word = singular(tokens[last])
    return _Match(last, last + 1, Noun(word, word, "", False, WEAK, True, False), WEAK)


def _outranks(tokens: list[str], at: int, best: _Match) -> bool:
    if at < best.start:
        # In "Rig for Camera" the camera is not on sale; in "Acme, Roast Coffee" the coffee is.
        return not best.strength or "for" in tokens[at : best.start]
    is_tool = at == best.end and tokens[at].endswith(("er", "ers", "or", "ors"))
    return is_tool or (at >= best.end and not best.strength)


def _host(tokens: list[str], best: _Match, matches: list[_Match]) -> _Match | None:
    """What the product is for: the camera of "Camera Strap" and "Strap for Nikon Cameras"."""
    for match in matches:
        named = match.strength >= DOUBTFUL and match.noun.sort != best.noun.sort
        if named and (match.end == best.start or "for" in tokens[best.end : match.start]):
            return match
    return None


def _tells(token: str) -> bool:
    return len(token) > 2 and token.isalpha() and token not in DESCRIBING
