"""Finding the noun that a title is about, among its lower-case words and punctuation."""

from itertools import takewhile
from typing import NamedTuple

from goeswith.text.lexicon import DOUBTFUL, SURE, WEAK, Noun, beginnings, compound_ending, nouns
from goeswith.text.words import AND, DESCRIBING, PACKAGING, WEIGHTS, singular, word_set

# What follows one of these is another product, or a part of this one.
BREAKS = word_set("""
    for with w fits includes in on of by from für mit aus pour avec à au aux de du en
    , ( ) [ ] | ; : – —
""") | {" - ", " / "}
_FOOD_WEIGHTS = word_set("g kg oz ounce ounces lb pound")
_CONTENTS = WEIGHTS | {"count", "ct"}
# A noun only describes when it follows one of its words here, or comes before one of the next.
_FEATURES = {
    "sleeve": word_set("long short cap half 4"),
    "top": word_set("high low hi lace tree bottle glass roll"),
}
_LEAD_INS = word_set("the a an to")
_DESCRIBERS = word_set("free shaped shape cut print scented flavored flavoured neck")
# A noun this many words past an equally good one is a keyword that the seller piled on.
_REACH = 3


class Match(NamedTuple):
    start: int
    end: int
    noun: Noun
    strength: int  # the noun's own, or 0 where it only describes


def head_and_host(tokens: list[str]) -> tuple[Match | None, Match | None]:
    """What the product is, and what it is for."""
    matches = _matches(tokens)
    best = _best(tokens, matches)
    best = _unknown_head(tokens, best) or best
    return best, best and _host(tokens, best, matches)


def _matches(tokens: list[str]) -> list[Match]:
    """Known nouns from left to right, each as long as it can be."""
    known, begun = nouns(), beginnings()
    found, start, count = [], 0, len(tokens)
    while start < count:
        letters = tokens[start]
        noun, end, ahead = known.get(letters), start + 1, start + 1
        while letters in begun and ahead < count:
            letters += tokens[ahead]
            ahead += 1
            if letters in known and not known[letters].foreign:
                noun, end = known[letters], ahead
        if noun is None and len(tokens[start]) > 6:
            noun = compound_ending(tokens[start])
        if noun:
            found.append(Match(start, end, noun, _strength(tokens, start, end, noun)))
        start = end
    return found


def _strength(tokens: list[str], start: int, end: int, noun: Noun) -> int:
    """The noun's own strength, unless its neighbours show that it only describes or packs."""
    before = tokens[start - 1] if start else ""
    after = tokens[end] if end < len(tokens) else ""
    if after in _DESCRIBERS or before in _FEATURES.get(tokens[start], ()):
        return 0
    # "16 Tablets" are no computers.
    if (in_a_phrase(tokens, start) or tokens[start] == "tablets") and "for" not in tokens:
        return 0
    if noun.text in PACKAGING and (after == "of" or _sold_by_weight(tokens, start)):
        return 0
    if noun.strength == SURE and _is_food_brand(tokens, end):
        return 0
    if noun.text == "glass" and not tells(after):
        drink = nouns().get(before)
        return SURE if drink and drink.edible else WEAK
    return 0 if noun.strength == WEAK and tokens[start] in DESCRIBING else noun.strength


def in_a_phrase(tokens: list[str], at: int) -> bool:
    """Whether a word is part of a saying or a work's name: "Room on the Broom", "A Game of Tag"."""
    return at > 0 and tokens[at - 1] in _LEAD_INS and (at > 1 or tokens[2:3] == ["of"])


def _sold_by_weight(tokens: list[str], container: int) -> bool:
    """Whether a container comes after an amount ("12 oz Bag") or holds food ("Tea Tin 100g")."""
    units = [at for at, token in enumerate(tokens) if token.lstrip("0123456789") in _CONTENTS]
    food = any(noun and noun.edible for noun in map(nouns().get, tokens[:container]))
    later_clause = not BREAKS.isdisjoint(tokens[:container])
    return bool(units) and (food or later_clause or container - 1 in units)


def _is_food_brand(tokens: list[str], end: int) -> bool:
    """Whether a food and its weight come later, as in "Pan Masters Baked Beans 400g"."""
    clause = map(nouns().get, takewhile(lambda token: token not in BREAKS, tokens[end:]))
    food = any(noun and noun.edible and noun.strength > WEAK for noun in clause)
    return food and any(token.lstrip("0123456789") in _FOOD_WEIGHTS for token in tokens[end:])


def _best(tokens: list[str], matches: list[Match]) -> Match | None:
    """The last of the strongest nouns in the first clause that has a good one."""
    if not matches:
        return None
    best = matches[0]
    for match in matches[1:]:
        between = tokens[best.end : match.start]
        if best.strength and not BREAKS.isdisjoint(between):
            packs = match.noun.text in PACKAGING
            if packs or best.strength >= DOUBTFUL or match.strength < DOUBTFUL:
                break
        if match.strength > best.strength or _continues(best, between, match):
            best = match
    return best


def _continues(best: Match, between: list[str], match: Match) -> bool:
    """Whether `best` only describes the later noun, as in "Strap Watch" but not "Case iPad"."""
    if match.strength == best.strength:
        return len(between) <= _REACH and not (len(between) == 1 and between[0] in AND)
    related = match.noun.edible or match.noun.family == best.noun.family == "electronics"
    return match.strength == DOUBTFUL and not between and not related


def _unknown_head(tokens: list[str], best: Match | None) -> Match | None:
    """The last word of the first clause, if it is likelier to be the product than `best`."""
    if best and best.strength == SURE:
        return None
    last = None
    for at, token in enumerate(tokens):
        if last is not None and token in BREAKS:
            break
        if tells(token):
            last = at
    if last is None or tokens[last] in nouns() or (best and not _outranks(tokens, last, best)):
        return None
    word = singular(tokens[last])
    return Match(last, last + 1, Noun(word, word, word, "", False, WEAK, True, False), WEAK)


def _outranks(tokens: list[str], at: int, best: Match) -> bool:
    if at < best.start:
        # In "Rig for Camera" the camera is not on sale; in "Acme, Roast Coffee" the coffee is.
        return not best.strength or "for" in tokens[at : best.start]
    is_tool = at == best.end and tokens[at].endswith(("er", "ers", "or", "ors"))
    is_flavoured = best.strength == WEAK and best.noun.edible and tokens[at].endswith("s")
    return is_tool or (at >= best.end and (is_flavoured or not best.strength))


def _host(tokens: list[str], best: Match, matches: list[Match]) -> Match | None:
    """What the product is for: the camera of "Camera Strap" and "Strap for Nikon Cameras"."""
    for match in sorted(matches, key=lambda match: match.end != best.start):
        named = match.strength >= DOUBTFUL and match.noun.sort != best.noun.sort
        device = match.strength == DOUBTFUL and match.noun.family == "electronics"
        before = match.end == best.start or (device and match.end < best.start)
        if named and (before or "for" in tokens[best.end : match.start]):
            return match
    return None


def tells(token: str) -> bool:
    """Whether a word could be a noun, a brand or a design."""
    return len(token) > 2 and token.isalpha() and token not in DESCRIBING
