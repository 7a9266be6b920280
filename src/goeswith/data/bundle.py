"""A bundle and what the orders say about it."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Literal, TypeAlias

Kind: TypeAlias = Literal["complement", "collection"]


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """Counts over the orders that hold every product of a bundle. None means the file can't say."""

    orders: int = 0
    customers: int | None = None  # distinct known customers
    guest_orders: int = 0  # orders with no customer
    lift: float | None = None  # orders, over what chance would give
    revenue: float | None = None  # what those orders paid for these products
    by_month: dict[str, int] = field(default_factory=dict)  # "2025-03": orders, for every month
    months: tuple[str, ...] = ()  # the months in which it sells: "Nov", "Dec"
    seasonal: bool = False  # since its launch, it has had a clear off-season
    chosen_at: str | None = None  # the time of the latest order that its choice could see
    later_orders: int | None = None  # its orders since then; None until the shop has had any
    held: bool | None = None  # whether those are beyond chance; None if it is too early to say


@dataclass(frozen=True)
class Bundle:
    id: str
    items: tuple[str, ...]
    name: str = ""
    intent: str = ""
    kind: Kind | None = None
    evidence: Evidence = field(default_factory=Evidence, compare=False)
    reason: str = ""  # one sentence on why the products belong together
    confidence: float | None = None  # set by detection


def bundle_id(items: Iterable[str]) -> str:
    """An id that depends only on the set of products, so it is the same in every run."""
    return "b" + blake2b(json.dumps(sorted(set(items))).encode(), digest_size=5).hexdigest()
