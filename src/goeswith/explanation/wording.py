"""Intents and reasons that claim no more than the titles and orders show."""

from math import prod

from goeswith.data import Indices
from goeswith.signals import OrderSignals
from goeswith.text.likeness import Likeness, plurals
from goeswith.text.spelling import listing, spelled_number
from goeswith.text.uses import Use

MOST_LISTED = 5
FEW_ORDERS = 3


def plain_intent(alike: Likeness) -> str:
    """The intent of products that serve no known use together."""
    kind = _kind(alike)
    if kind and alike.edible:
        return alike.speller.prose(f"trying different kinds of {kind}")
    if kind:
        return alike.speller.prose(f"having a choice of {plurals(kind)}")
    if alike.range and len(alike.titles) > 1:
        return f"collecting the {alike.speller.heading(alike.range)} range"
    if 0 < len(alike.things) <= 3:
        things = alike.things if alike.edible else [plurals(thing) for thing in alike.things]
        return alike.speller.prose(f"buying {listing(things).replace('&', 'and')}")
    if department := alike.category or alike.family:
        return f"shopping for {department}"
    return "buying these products together"


def reason(items: Indices, alike: Likeness, use: Use | None, orders: OrderSignals) -> str:
    """One sentence: what links the titles, then what the orders say."""
    count = len(orders.holding(items)) if len(items) else 0
    total = len(orders.orders)
    held = f"{count:,} order{'s' * (count != 1)}"
    if len(items) < 2:
        return f"A single product, bought in {held}, has nothing to go with."
    subject = _subject(alike, len(items))
    link = _link(alike, use, subject, len(items))
    chance = total * prod(orders.counts[items] / max(total, 1))
    doubt = ", no more than chance would give" if count <= chance < total else ""
    if not link and count:
        return f"{subject} were bought together in {held}{doubt}."
    if not link:
        return f"{subject} share no clear use, and no order holds them together."
    if not total:
        return f"{link}, judging by their titles alone."
    if not count:
        return f"{link}, though no order holds them together yet."
    if count < FEW_ORDERS:
        return f"{link}, though they were bought together in only {held}."
    return f"{link}, and they were bought together in {held}{doubt}."


def _kind(alike: Likeness) -> str:
    """The one noun for several products, if there is one: "bag" for lunch and beach bags."""
    if len(alike.titles) > 1 and alike.one_sort:
        for nouns in (set(alike.labels), {title.head for title in alike.parsed}):
            if len(nouns) == 1:
                return nouns.pop().replace("&", "and")
    return ""


def _subject(alike: Likeness, size: int) -> str:
    if not 1 < len(alike.things) <= MOST_LISTED:
        return f"These {spelled_number(size)} products"
    return "The " + alike.speller.prose(listing(alike.things).replace("&", "and"))


def _link(alike: Likeness, use: Use | None, subject: str, size: int) -> str:
    in_range = f"from the {alike.speller.heading(alike.range)} range" if alike.range else ""
    if kind := _kind(alike):
        kinds = f"These are {spelled_number(size)} kinds of {alike.speller.prose(kind)}"
        purpose = f"for {use.intent}" if use and not use.broad else ""
        return " ".join(filter(None, [kinds, in_range, purpose]))
    if use:
        return " ".join(filter(None, [subject, in_range, f"go together for {use.intent}"]))
    return f"{subject} are {'both' if size == 2 else 'all'} {in_range}" if in_range else ""
