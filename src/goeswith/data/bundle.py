"""A bundle and what the orders say about it."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Literal, TypeAlias

from goeswith.data.slots import Shape, Slot, as_slots, options_in, shape_of

Kind: TypeAlias = Literal["complement", "collection"]


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """Counts over the orders that fill every slot of a bundle. None means the file can't say."""

    orders: int = 0
    sets: int | None = None  # the whole sets in those orders, counting units
    customers: int | None = None  # distinct known customers
    guest_orders: int = 0  # orders with no customer
    lift: float | None = None  # orders, over what chance would give
    revenue: float | None = None  # what those orders paid for these products
    shares: dict[str, float] = field(default_factory=dict)  # of a deal's orders, by option
    one_short: int | None = None  # orders that lacked one product of filling it
    at_stake: float | None = None  # their worth, less as fewer go on to fill it; the list's order
    by_month: dict[str, int] = field(default_factory=dict)  # "2025-03": orders, for every month
    months: tuple[str, ...] = ()  # the months in which it sells: "Nov", "Dec"
    seasonal: bool = False  # since its launch, it has had a clear off-season
    chosen_at: str | None = None  # the time of the latest order that its choice could see
    later_orders: int | None = None  # its orders since then; None until the shop has had any
    held: bool | None = None  # whether those are beyond chance; None if it is too early to say


@dataclass(frozen=True)
class Bundle:
    id: str
    items: tuple[str, ...]  # the best-selling way to fill its slots
    name: str = ""
    intent: str = ""
    kind: Kind | None = None
    evidence: Evidence = field(default_factory=Evidence, compare=False)
    reason: str = ""  # one sentence on why the products belong together
    confidence: float | None = None  # set by detection
    layout: tuple[Slot[str], ...] = ()  # its slots, unless they are just one of each of `items`

    @property
    def slots(self) -> tuple[Slot[str], ...]:
        return self.layout or as_slots(self.items)

    @property
    def shape(self) -> Shape:
        return shape_of(self.layout)

    @property
    def options(self) -> tuple[str, ...]:
        """Every product that may be in it."""
        return options_in(self.layout) or self.items


def bundle_id(items: Iterable[str]) -> str:
    """An id that depends only on the set of products, so it is the same in every run."""
    return "b" + blake2b(json.dumps(sorted(set(items))).encode(), digest_size=5).hexdigest()


def deal_id(slots: Iterable[Slot[str]]) -> str:
    """A deal's id rests on what its slots are called, so it stays as their options change."""
    keys = (f"{s.pick} {s.label.casefold() if len(s.items) > 1 else s.items[0]}" for s in slots)
    return bundle_id(["any", *keys])
