"""What may go on a list beside the bundles that are already on it."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable
from itertools import combinations

BUNDLES_PER_PRODUCT = 2


class Shortlist:
    """No two bundles share a pair of products, and no product is in more than two."""

    def __init__(self, kept: Iterable[Iterable[int]], rejected: Iterable[Iterable[int]]) -> None:
        self.uses: Counter[int] = Counter()
        self._pairs: set[tuple[int, int]] = set()
        self._rejected = [frozenset(items) for items in rejected]
        for items in kept:
            self.add(items)

    def add(self, items: Iterable[int]) -> None:
        members = sorted(items)
        self.uses.update(members)
        self._pairs.update(combinations(members, 2))

    def admits(self, items: Iterable[int]) -> bool:
        members = sorted(items)
        return (
            all(self.uses[item] < BUNDLES_PER_PRODUCT for item in members)
            and self._pairs.isdisjoint(combinations(members, 2))
            and not any(resembles(members, rejected) for rejected in self._rejected)
        )


def resembles(items: Collection[Hashable], other: Collection[Hashable]) -> bool:
    """Whether a set holds all of another, or is that one with a product or so more or less."""
    shared = len(set(items).intersection(other))
    return shared >= 2 and (shared == len(other) or 3 * shared >= len(items) + len(other))
