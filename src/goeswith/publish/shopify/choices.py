"""An offer as the options and variants of one Shopify product: a variant for each way to fill it.

Each variant has its own price and parts, so surcharges and percentages are charged exactly.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import perm, prod
from typing import NamedTuple

from goeswith.data import Slot, Variant
from goeswith.export.drafts import varying
from goeswith.export.offers import Offer, Option, UnfitError
from goeswith.export.shopify import MOST_OPTIONS

MOST_VARIANTS, MOST_PARTS = 2048, 30
LONGEST_TEXT = 240  # of 255, leaving room for a number


class Part(NamedTuple):
    option: Option
    variant: Variant
    units: int


@dataclass(frozen=True)
class Menu:
    """One of the product's options."""

    place: int  # among the parts
    name: str
    values: dict[str, str]  # by the id of the part's variant


@dataclass(frozen=True)
class Choice:
    values: tuple[tuple[str, str], ...]  # each option's name and value
    parts: tuple[Part, ...]


def choices_of(offer: Offer) -> tuple[Offer, list[Choice]]:
    """As much of the offer as one product can hold, and its variants, the usual one first."""
    offer = _trimmed(offer)
    slots = [part for slot in offer.slots for part in _opened(slot)]
    places = [(slot, turn) for slot in slots for turn in range(slot.pick)]
    if len(places) > MOST_PARTS:
        raise UnfitError(f"a Shopify bundle has {MOST_PARTS} parts at most")
    menus = _menus(places, by_option=True)
    if len(menus) > MOST_OPTIONS:
        menus = _menus(places, by_option=False)
    if len(menus) > MOST_OPTIONS:
        raise UnfitError(f"it has {len(menus)} things to choose, and Shopify allows {MOST_OPTIONS}")
    if prod(map(_ways, slots)) > MOST_VARIANTS:
        raise UnfitError(f"it has more mixes than the {MOST_VARIANTS:,} that Shopify allows")
    names, choices = _distinct(menu.name for menu in menus), []
    for parts in product(*(_parts(slot) for slot, _ in places)):
        if len({part.option.item for part in parts}) == len(parts):
            values = (menu.values[parts[menu.place].variant.handle] for menu in menus)
            named = tuple(zip(names, values, strict=True))
            choices.append(Choice(named or (("Title", "Default Title"),), parts))
    return offer, choices


def _opened(slot: Slot[Option]) -> list[Slot[Option]]:
    """A slot that takes all of its options is no choice."""
    if len(slot.items) > slot.pick:
        return [slot]
    return [Slot((option,), quantity=slot.quantity) for option in slot.items]


def _parts(slot: Slot[Option]) -> list[Part]:
    return [Part(one, variant, slot.quantity) for one in slot.items for variant in one.variants]


def _ways(slot: Slot[Option]) -> int:
    """At most so many."""
    return perm(len(_parts(slot)), slot.pick)


def _trimmed(offer: Offer) -> Offer:
    """Without the least-sold options of the widest slots, until its variants are few enough."""
    slots = list(offer.slots)
    while prod(_ways(part) for slot in slots for part in _opened(slot)) > MOST_VARIANTS:
        wide = [at for at, slot in enumerate(slots) if len(slot.items) > slot.pick + 1]
        if not wide:
            break
        at = max(wide, key=lambda at: len(_parts(slots[at])))
        slots[at] = replace(slots[at], items=slots[at].items[:-1])
    kept = {option for slot in slots for option in slot.items}
    return offer.keeping(kept.__contains__, f"Shopify allows {MOST_VARIANTS:,} mixes")


def _menus(places: Sequence[tuple[Slot[Option], int]], by_option: bool) -> list[Menu]:
    """`by_option`: a product's size and colour each get a menu, rather than one between them."""
    menus = []
    for place, (slot, turn) in enumerate(places):
        parts, (first, *others) = _parts(slot), slot.items
        ids = [part.variant.handle for part in parts]
        if by_option and not others:
            for at in varying(first):
                values = {one.handle: one.values[at] for one in first.variants}
                menus.append(Menu(place, f"{first.title} ({first.product.options[at]})", values))
        elif len(parts) > 1:
            name = slot.label + f" {turn + 1}" * (slot.pick > 1) if others else first.title
            labels = _distinct(_label(part, titled=bool(others)) for part in parts)
            menus.append(Menu(place, name or "Choice", dict(zip(ids, labels, strict=True))))
    return menus


def _label(part: Part, titled: bool) -> str:
    option, variant, _ = part
    values = ", ".join(variant.values) if len(option.product.variants) > 1 else ""
    if not titled:
        return values
    return (
        option.title
        if option.title.endswith(f" - {values}") or not values
        else f"{option.title} - {values}"
    )


def _distinct(texts: Iterable[str]) -> list[str]:
    """Shopify wants them different, and joins them with " / "."""
    seen, distinct = Counter[str](), []
    for text in (text.replace(" / ", "/")[:LONGEST_TEXT] for text in texts):
        seen[text.casefold()] += 1
        times = seen[text.casefold()]
        distinct.append(f"{text} ({times})" if times > 1 else text)
    return distinct
