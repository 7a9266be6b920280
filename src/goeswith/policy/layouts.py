"""A bundle's slots as they are stored, and as two bundles are compared."""

from collections.abc import Iterable
from typing import Any, TypeAlias

from goeswith.data import Slot, as_slots, is_plain
from goeswith.store import record

Layout: TypeAlias = tuple[Slot[str], ...]


def contents(bundle: Iterable[Any]) -> Layout:
    """Slots, or a plain set of ids, without their labels and order: equal if the offers are."""
    bare = (Slot(tuple(sorted(s.items)), "", s.pick, s.quantity) for s in as_slots(bundle))
    return tuple(sorted(bare, key=lambda slot: slot.items))


def stored(slots: Layout) -> list[Any]:
    """As JSON. A plain set is just its ids."""
    return [slot.items[0] if is_plain(slots) else vars(slot) for slot in slots]


def restored(saved: Iterable[Any]) -> Layout:
    return as_slots(part if isinstance(part, str) else record(Slot, part) for part in saved)
