"""Drawing sessions from a shop's orders."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain, zip_longest
from typing import TypeVar

import numpy as np

from goeswith.data import GUEST, Indices, InputError, Orders, Times, incidence, row_of

Member = TypeVar("Member")

SHORTEST = 2
LONGEST_IN_GROUP = (3, 5, 7, 10)
GROUP_NAMES = ("2–3", "4–5", "6–7", "8–10")


@dataclass(frozen=True)
class Drawn:
    items: tuple[int, ...]  # numbers in the catalogue
    customer: int  # a number in the shop's customers, or GUEST
    day: int | None  # its first second, in Unix time


def length_group(size: int) -> int:
    return bisect_left(LONGEST_IN_GROUP, size)


def in_window(orders: Orders, since: date | None, until: date | None) -> Orders:
    """The orders from the first day to the last, both included."""
    if since is None and until is None:
        return orders
    days = _days(orders, "A date window")
    first, last = np.datetime64(since or date.min), np.datetime64(until or date.max)
    inside = np.flatnonzero((days >= first) & (days <= last))
    if not len(inside):
        raise InputError(f"No order is in that window: they run from {days[0]} to {days[-1]}.")
    return orders.take(inside)


def by_customer_and_day(orders: Orders) -> Orders:
    """One basket for all that a customer bought on a day. Each guest's order stays apart."""
    days = _days(orders, "Grouping by customer and day").astype(np.int64)
    guests = orders.customers == GUEST
    if guests.all():
        raise InputError(
            "Grouping by customer and day needs customers, and these orders have none."
        )
    buyers = np.where(guests, -1 - np.arange(len(orders)), orders.customers)
    keys = days * (buyers.max() - buyers.min() + 1) + buyers
    _, first, session = np.unique(keys, return_index=True, return_inverse=True)
    baskets = (incidence(session[:, None].tolist(), len(first)).T @ orders.baskets).tocsr().sign()
    baskets.sort_indices()
    assert orders.times is not None
    return Orders(baskets=baskets, customers=orders.customers[first], times=orders.times[first])


def draw(orders: Orders, count: int, rng: np.random.Generator) -> list[Drawn]:
    """Up to `count` distinct sessions, taken from each length group in turn while it lasts."""
    sizes = orders.sizes
    groups = np.searchsorted(LONGEST_IN_GROUP, sizes)
    members = (np.flatnonzero((groups == g) & (sizes >= SHORTEST)) for g in range(len(GROUP_NAMES)))
    drawn = in_turn([_distinct(orders, rng.permutation(rows), count) for rows in members])
    if not drawn:
        raise InputError(
            f"No order has {SHORTEST} to {LONGEST_IN_GROUP[-1]} products, "
            "so there is nothing to label."
        )
    return drawn[:count]


def in_turn(groups: Sequence[Sequence[Member]]) -> list[Member]:
    """The first of each group, then the second of each, and so on."""
    return [member for member in chain(*zip_longest(*groups)) if member is not None]


def _distinct(orders: Orders, rows: Indices, count: int) -> list[Drawn]:
    found: dict[tuple[int, ...], Drawn] = {}
    for row in rows:
        items = tuple(row_of(orders.baskets, row).tolist())
        if items not in found:
            day = None if orders.times is None else _midnight(orders.times[row])
            found[items] = Drawn(items, int(orders.customers[row]), day)
        if len(found) >= count:
            break
    return list(found.values())


def _midnight(time: np.datetime64) -> int:
    return int(time.astype("datetime64[D]").astype("datetime64[s]").astype(np.int64))


def _days(orders: Orders, purpose: str) -> Times:
    if orders.times is None:
        raise InputError(f"{purpose} needs dates, and these orders have none.")
    return orders.times.astype("datetime64[D]")
