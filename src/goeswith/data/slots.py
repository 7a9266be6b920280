"""Slots: what every bundle is made of. A fixed set has one product in each."""

from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Generic, Literal, TypeAlias, TypeVar

Shape: TypeAlias = Literal["fixed", "choice", "pick"]

Item = TypeVar("Item")  # the shop's ids outside, product numbers inside
Other = TypeVar("Other")
# Slots, or a plain set of products: whatever `as_slots` takes.
Slots: TypeAlias = Iterable[Any]


@dataclass(frozen=True)
class Slot(Generic[Item]):
    """No product is in two slots of one bundle."""

    items: tuple[Item, ...]  # the products that may fill it, best-selling first
    label: str = ""  # "Naan"
    pick: int = 1  # how many different ones the shopper takes
    quantity: int = 1  # the units of each

    def converted(self, convert: Callable[[tuple[Item, ...]], Iterable[Other]]) -> "Slot[Other]":
        """The same slot with other items, such as numbers for ids, or only those in stock."""
        return Slot(tuple(convert(self.items)), self.label, self.pick, self.quantity)

    def lacking(self, cart: Container[Item]) -> int:
        """How many more of its products the cart needs."""
        return max(self.pick - sum(item in cart for item in self.items), 0)


def as_slots(bundle: Slots) -> tuple[Slot[Any], ...]:
    """Slots as they are; a plain set of products as one slot each."""
    parts = bundle.tolist() if hasattr(bundle, "tolist") else bundle
    return tuple(part if isinstance(part, Slot) else Slot((part,)) for part in parts)


def options_in(slots: Iterable[Slot[Item]]) -> tuple[Item, ...]:
    return tuple(chain.from_iterable(slot.items for slot in slots))


def size_of(slots: Iterable[Slot[Any]]) -> int:
    """How many different products the shopper gets."""
    return sum(slot.pick for slot in slots)


def shape_of(slots: Sequence[Slot[Any]]) -> Shape:
    if all(len(slot.items) == 1 for slot in slots):
        return "fixed"
    return "pick" if len(slots) == 1 else "choice"


def is_plain(slots: Iterable[Slot[Any]]) -> bool:
    """Whether they are one unit of one product each."""
    return all(len(slot.items) == slot.quantity == 1 for slot in slots)


def filling(slots: Iterable[Slot[Item]], *preferred: Container[Item]) -> tuple[Item, ...]:
    """One way to fill the slots: from the first of `preferred`, then the next, then any option."""

    def rank(item: Item) -> list[bool]:
        return [item not in products for products in preferred]

    ranked = ((sorted(s.items, key=rank) if preferred else s.items)[: s.pick] for s in slots)
    return tuple(chain.from_iterable(ranked))
