"""Changing a bundle's products and slots."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from goeswith.bundler import Bundler
from goeswith.data import InputError, Slot, as_slots, options_in, size_of
from goeswith.policy import Entry
from goeswith.policy.layouts import Layout
from goeswith.review.typed import line
from goeswith.signals.types import label_for

MAX_PRODUCTS, MAX_OPTIONS, MAX_QUANTITY, MAX_LABEL = 12, 500, 100, 60
SLOT_FIELDS = ("label", "pick", "quantity")


def changed_slots(model: Bundler, entry: Entry, change: Mapping[str, Any]) -> Layout | None:
    """The entry's slots after a change, or None if it leaves them as they are."""
    ids, slots = model.shop.catalogue.ids, list(given_slots(change) or entry.slots)
    at = change.get("slot", 0 if entry.shape == "pick" else None)
    if at is not None and not 0 <= at < len(slots):
        raise InputError(f"The slot must be from 0 to {len(slots) - 1}.")
    if fields := {name: change[name] for name in SLOT_FIELDS if name in change}:
        if at is None:
            raise InputError(f"Say which slot's {min(fields)} is to change.")
        slots[at] = replace(slots[at], **fields)
    added = [i for i in ids.texts(ids.numbers(change.get("add", ()))) if i not in options_in(slots)]
    if at is None:
        slots += as_slots(added)
    else:
        slots[at] = replace(slots[at], items=(*slots[at].items, *added))
    removed = set(change.get("remove", ()))
    removed |= set(ids.texts(ids.numbers(sorted(removed - set(entry.options)))))
    if tuple(slots) == entry.slots and removed.isdisjoint(entry.options):
        return None
    # Those that have left go with any change: otherwise two of them would block each other.
    removed |= {item for item in entry.options if item not in ids}
    rest = (slot.converted(lambda items: (i for i in items if i not in removed)) for slot in slots)
    left = [
        replace(s, pick=min(s.pick, len(s.items))) if "remove" in change else s
        for s in rest
        if s.items
    ]
    edited = checked(model, left, entry.options)
    return None if edited == entry.slots else edited


def given_slots(change: Mapping[str, Any]) -> Layout | None:
    """The slots, or the plain products, that a change gives outright."""
    if "slots" in change and "items" in change:
        raise InputError("Give a bundle's items or its slots, not both.")
    if not change.get("slots", change.get("items", True)):
        raise InputError("A bundle needs products.")
    if "slots" in change:
        return tuple(Slot(**{**slot, "items": tuple(slot["items"])}) for slot in change["slots"])
    return as_slots(change["items"]) if "items" in change else None


def checked(
    model: Bundler, slots: Layout | list[Slot[str]], present: tuple[str, ...] = ()
) -> Layout:
    """Under today's ids, each product once, and a label on each slot that has a choice."""
    ids, seen = model.shop.catalogue.ids, set[str]()
    tidy: list[Slot[str]] = []
    for slot in slots:
        items = tuple(i for i in dict.fromkeys(ids.texts(ids.numbers(slot.items))) if i not in seen)
        seen.update(items)
        if not items:
            continue
        if not 1 <= slot.pick <= len(items) <= MAX_OPTIONS:
            raise InputError(
                f"A slot has at most {MAX_OPTIONS} products, and a pick from 1 to their number."
            )
        if not 1 <= slot.quantity <= MAX_QUANTITY:
            raise InputError(f"A slot's quantity is from 1 to {MAX_QUANTITY}.")
        if slot.pick == len(items):  # taking them all leaves no choice
            tidy += [Slot((item,), quantity=slot.quantity) for item in items]
        else:
            label = slot.label.strip() or _label(model, items)
            tidy.append(replace(slot, items=items, label=line("label", label, MAX_LABEL)))
    if not 2 <= (size := size_of(tidy)) <= MAX_PRODUCTS:
        raise InputError(f"A bundle has from 2 to {MAX_PRODUCTS} products, not {size}.")
    for item in options_in(tidy):
        if item not in present and model.policy.cause(item) == "banned":
            raise InputError(f"Your rules ban {model.policy.product(item).title}.")
    return tuple(tidy)


def _label(model: Bundler, items: tuple[str, ...]) -> str:
    numbers = model.shop.catalogue.ids.numbers(items).tolist()
    return label_for(numbers, model.signals.types)[:MAX_LABEL].strip() or "one of these"
