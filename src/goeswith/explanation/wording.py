"""Intents and reasons that claim no more than the products' text and orders show."""

from collections.abc import Sequence

from goeswith.data import Indices
from goeswith.signals import OrderSignals
from goeswith.text import Title, parse_title
from goeswith.text.likeness import Likeness
from goeswith.text.spelling import listing, spelled_number
from goeswith.text.uses import Use

MOST_IN_AN_INTENT = 4
MOST_IN_A_REASON = 5
FEW_ORDERS = 3
CLEAR_LIFT = 1.2


def plain_intent(alike: Likeness) -> str:
    """The intent of products that serve no known use together."""
    first, *others = _prose(alike, alike.things) or [""]
    listable = len(others) < MOST_IN_AN_INTENT and first
    if len(alike) < 2:
        return f"getting {first or 'one product'}"
    if not alike.english:
        return wordless_intent(alike.meanings, alike.one_sort and not alike.one_product, alike.food)
    if alike.kind:
        return variety(_prose(alike, [alike.kinds])[0], alike.food, alike.kinds.endswith("s"))
    if alike.range and (intent := _of_a_range(alike)):
        return intent
    if alike.section:
        return from_section(alike.speller.heading(alike.section))
    if listable and others and alike.one_sort and not alike.food:
        return f"keeping {listing([first, *others])} to hand"
    names = [m.name for m in alike.mentions if m.parsed.brief and not m.product.stated]
    if all(names) and len(set(names)) == len(alike) < MOST_IN_AN_INTENT and not alike.food:
        # A noun may have been misread, but a product's own name is always true of it.
        return _pairing(names, alike)
    if listable and others:
        verb, the = ("enjoying", "") if alike.food else ("pairing", "the " * (not _proper(alike)))
        return f"{verb} {the}{first} with {the}{listing(others)}"
    return _unlisted(alike)


def _of_a_range(alike: Likeness) -> str:
    """Empty where the products' short names say more."""
    name = alike.speller.heading(alike.range)
    if alike.food:
        return f"trying {name} products"
    if all(title.family for title in alike.meanings):
        return f"collecting matching {name} pieces"
    short = all(0 < len(mention.name.split()) <= MOST_IN_AN_INTENT for mention in alike.mentions)
    return "" if short and len(alike) == 2 and " " not in name else from_range(name)


def _unlisted(alike: Likeness) -> str:
    """For products that are too many, or too long in their titles, to be listed."""
    if alike.shared and alike.brief and not alike.food:
        return f"collecting matching {alike.speller.prose(alike.shared[0])} pieces"
    if alike.subject:
        return variety(f"{alike.speller.prose(alike.subject)} products", alike.food, True)
    if department := alike.category or alike.family:
        return from_section(department)
    if alike.brief and 1 < len(starts := alike.starts(3)) < MOST_IN_AN_INTENT:
        return _pairing(starts, alike)
    return "putting a set together"


def _pairing(names: Sequence[str], alike: Likeness) -> str:
    first, *others = map(alike.speller.heading, names)
    return f"pairing {first} with {listing(others)}"


def variety(things: str, food: bool, counted: bool) -> str:
    """The intent of taking several of one sort."""
    several = f"different {things}" if counted else f"different kinds of {things}"
    return f"trying {several}" if food else f"keeping {several} to hand"


def from_range(name: str) -> str:
    return f"choosing from the {name} range"


def from_section(heading: str) -> str:
    return f"choosing from the {heading} section"


def wordless_intent(meanings: Sequence[Title], one_sort: bool, food: bool) -> str:
    """For a shop in another language, whose words would sit badly in an English phrase."""
    sorts = [title.general for title in meanings if title.family]
    if one_sort and len(set(sorts)) == 1 and 2 * len(sorts) > len(meanings):
        return variety(sorts[0], food, False)
    if one_sort:
        return "trying different kinds"
    return "enjoying some of each" if food else "having one of each"


def reason(items: Indices, alike: Likeness, use: Use | None, orders: OrderSignals) -> str:
    """One sentence: what links the products, then what the orders say."""
    size = len(items)
    count = len(orders.holding(items)) if size else 0
    held = f"{count:,} order{'s' * (count != 1)}"
    if size < 2:
        return f"This is a single product, and it is in {held}."
    each = "both" if size == 2 else f"all {spelled_number(size)}"
    doubt = against_chance(orders.cooccurrence.lift(items)) if count else ""
    link = _link(alike, use)
    if not link and count:
        return f"{_subject(alike)} were bought together in {held}{doubt}."
    link = link or _shared_food(alike)
    if not link:
        unsold = f", and no order has {each}" * bool(len(orders.orders))
        return f"{_subject(alike)} have no clear link in the catalogue{unsold}."
    if not len(orders.orders):
        return f"{link}, judging by the catalogue alone."
    if not count:
        return f"{link}, though no order has {each} yet."
    if count < FEW_ORDERS:
        return f"{link}, though only {held} {'has' if count == 1 else 'have'} {each}."
    return f"{link}, and {held} have {each}{doubt}."


def against_chance(lift: float | None) -> str:
    """Staples are in many orders together without drawing each other in, and the owner is told."""
    if lift is None or lift >= CLEAR_LIFT:
        return ""
    low = lift < 1 / CLEAR_LIFT
    return ", fewer than their sales apart suggest" if low else ", in line with how well each sells"


def _link(alike: Likeness, use: Use | None) -> str:
    named = alike.speller.heading(alike.range)
    if alike.kind:
        kind = f"{named} {_prose(alike, [alike.kind])[0]}".strip()
        sorts = "versions" if alike.one_product else "kinds"
        return f"These are {spelled_number(len(alike))} {sorts} of {kind}"
    if use:
        return f"{_subject(alike, named)} go together when {use.intent}"
    if named:
        return f"{_subject(alike)} share “{named}” in their titles"
    if alike.section:
        return f"{_subject(alike)} are in the shop's {alike.speller.heading(alike.section)} section"
    # One is a part for the other: a tent and its tent pegs.
    for noun in (mention.noun for mention in alike.mentions if mention.noun):
        if all(f" {noun} " in f" {title.lower()} " for title in alike.titles):
            return f"{_subject(alike)} share “{noun}” in their titles"
    return ""


def _shared_food(alike: Likeness) -> str:
    shared = (word for word in alike.shared if alike.food and parse_title(word).edible)
    return next((f"{_subject(alike)} share “{word}” in their titles" for word in shared), "")


def _subject(alike: Likeness, named: str = "") -> str:
    if not 1 < len(alike.things) <= MOST_IN_A_REASON:
        return f"These {spelled_number(len(alike))} products"
    proper = _proper(alike)
    start = ["The" * (not proper.issuperset(alike.things)), named * (not proper and not alike.food)]
    return " ".join(filter(None, [*start, listing(_prose(alike, alike.things))]))


def _proper(alike: Likeness) -> set[str]:
    """The products' own names, which take capitals and no article. English foods' take neither."""
    return {m.name for m in alike.mentions if not alike.english or not (m.food or m.noun)}


def _prose(alike: Likeness, things: Sequence[str]) -> list[str]:
    spell, proper = alike.speller, _proper(alike)
    cased = (
        spell.heading(thing) if thing in proper or not alike.english else spell.prose(thing)
        for thing in things
    )
    return [thing.replace("&", "and") for thing in cased]
