"""Intents and reasons that claim no more than the titles and orders show."""

from math import prod

from goeswith.data import Indices
from goeswith.signals import OrderSignals
from goeswith.text.likeness import Likeness
from goeswith.text.phrases import plurals
from goeswith.text.spelling import listing, spelled_number
from goeswith.text.uses import Use

MOST_IN_AN_INTENT = 3
MOST_IN_A_REASON = 5
FEW_ORDERS = 3


def plain_intent(alike: Likeness) -> str:
    """The intent of products that serve no known use together."""
    listable = 0 < len(alike.things) <= MOST_IN_AN_INTENT
    products = zip(alike.mentions, alike.parsed, strict=True)
    several = (name if t.edible or not t.family else plurals(name) for name, t in products)
    things = _prose(alike, [alike.kinds] if alike.kind else list(dict.fromkeys(several)))
    if alike.kind or (listable and alike.one_sort and len(alike.titles) > 1):
        return f"having a choice of {things}"
    if alike.range and len(alike.titles) > 1:
        verb = "trying" if alike.edible else "collecting"
        return f"{verb} the {alike.speller.heading(alike.range)} range"
    if alike.shared and alike.brief and not alike.edible and len(alike.titles) > 1:
        return f"collecting matching {alike.speller.prose(alike.shared[0])} pieces"
    if listable:
        return f"buying {things}"
    if department := alike.category or alike.family:
        return f"shopping for {department}"
    return "buying these products together"


def reason(items: Indices, alike: Likeness, use: Use | None, orders: OrderSignals) -> str:
    """One sentence: what links the titles, then what the orders say."""
    size, total = len(items), len(orders.orders)
    count = len(orders.holding(items)) if size else 0
    held = f"{count:,} order{'s' * (count != 1)}"
    if size < 2:
        return f"This is a single product, and it is in {held}."
    each = "both" if size == 2 else f"all {spelled_number(size)}"
    chance = total * prod(orders.counts[items] / max(total, 1))
    doubt = ", no more than chance would give" if count <= chance < total else ""
    link = _link(alike, use)
    if not link and count:
        return f"{_subject(alike, '')} were bought together in {held}{doubt}."
    if not link:
        return f"{_subject(alike, '')} have no clear link in their titles, and no order has {each}."
    if not total:
        return f"{link}, judging by their titles alone."
    if not count:
        return f"{link}, though no order has {each} yet."
    if count < FEW_ORDERS:
        return f"{link}, though only {held} {'has' if count == 1 else 'have'} {each}."
    return f"{link}, and {held} have {each}{doubt}."


def _link(alike: Likeness, use: Use | None) -> str:
    named = alike.speller.heading(alike.range)
    if alike.kind:
        kind = f"{named} {_prose(alike, [alike.kind])}".strip()
        return f"These are {spelled_number(len(alike.titles))} kinds of {kind}"
    if use:
        return f"{_subject(alike, named)} go together when {use.intent}"
    if alike.one_sort:
        return f"{_subject(alike, named)} are much alike"
    if named:
        return f"{_subject(alike, '')} belong to the {named} range"
    return ""


def _subject(alike: Likeness, named: str) -> str:
    if 1 < len(alike.things) <= MOST_IN_A_REASON:
        article = "" if alike.proper.issuperset(alike.things) else "The"
        words = [article, "" if alike.proper else named, _prose(alike, alike.things)]
    else:
        words = ["These", spelled_number(len(alike.titles)), named, "products"]
    return " ".join(filter(None, words))


def _prose(alike: Likeness, nouns: list[str]) -> str:
    spell = alike.speller
    cased = [spell.heading(noun) if noun in alike.proper else spell.prose(noun) for noun in nouns]
    return listing(cased).replace("&", "and")
