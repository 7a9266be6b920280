"""A shop's labels as carts to learn from."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from goeswith.data import Indices, Mask, Session, row_of
from goeswith.detection.carts import Cart, CartMeasures
from goeswith.detection.subsets import PART_SIZE
from goeswith.signals import Signals

# Learning gains little past this many sessions or pairs, so the earliest labels are left out.
MOST_SESSIONS = 2000
MOST_PAIRS = 60_000
LONGEST_SESSION = 100
# Carts without a bundle are seldom labelled, so there is one of random products for so many labels.
LABELS_PER_RANDOM_CART = 8


class Lesson(NamedTuple):
    cart: Cart
    bundles: Mask  # bundles by the cart's products

    @property
    def size(self) -> int:
        return len(self.cart.gists)


def labelled_sessions(signals: Signals, rng: np.random.Generator) -> list[Session]:
    """The latest labelled sessions, made-up ones for bundles that have none, and random carts."""
    shop = signals.shop
    sessions, pairs = [], 0
    for session in chain(reversed(shop.sessions), _around_lone_bundles(signals, rng)):
        size = len(set(session.items))
        if 2 <= size <= LONGEST_SESSION:
            sessions.append(session)
            pairs += size * (size - 1) // 2
        if len(sessions) == MOST_SESSIONS or pairs > MOST_PAIRS:
            break
    for _ in range(len(sessions) // LABELS_PER_RANDOM_CART):
        size = min(int(rng.integers(2, 7)), len(shop.catalogue))
        sessions.append(Session(tuple(rng.choice(len(shop.catalogue), size, replace=False)), ()))
    return sessions


def lessons_of(signals: Signals, measures: CartMeasures, sessions: list[Session]) -> list[Lesson]:
    """Each session is measured as a new cart would be: without its own order and bundles."""
    lessons = []
    for session in sessions:
        items = np.unique(session.items)
        bundles = [np.isin(items, row_of(signals.shop.bundle_items, n)) for n in session.bundles]
        cart = measures.of(items, _own_order(signals, items), session.bundles)
        lessons.append(Lesson(cart, np.array(bundles, bool).reshape(-1, len(items))))
    return lessons


def _around_lone_bundles(signals: Signals, rng: np.random.Generator) -> Iterator[Session]:
    """Each bundle that was not labelled in a session, with a few random products for noise."""
    shop = signals.shop
    placed = {bundle for session in shop.sessions for bundle in session.bundles}
    for bundle in reversed(range(len(shop.bundles))):
        items = row_of(shop.bundle_items, bundle)
        if bundle not in placed and 2 <= len(items) <= PART_SIZE:
            noise = rng.integers(len(shop.catalogue), size=rng.integers(5))
            yield Session((*items, *noise), (bundle,))


def _own_order(signals: Signals, items: Indices) -> list[int]:
    """The smallest order that holds the whole session, if any does."""
    holding = signals.orders.holding(items)
    starts = signals.shop.orders.baskets.indptr
    return holding[np.argsort(starts[holding + 1] - starts[holding], kind="stable")[:1]].tolist()
