"""What may go on a list beside the bundles that are already on it."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any

from goeswith.data import Slot, Slots, as_slots, options_in, shape_of, size_of

BUNDLES_PER_PRODUCT = 2

# The same wide slots are compared again and again.
_set_of: Callable[[tuple[Any, ...]], frozenset[Any]] = lru_cache(4096)(frozenset)


class Shortlist:
    """No bundle repeats two places of an earlier one, and no product is in more than two.

    A bundle is slots of product numbers, or a plain set of them.
    """

    def __init__(self, kept: Iterable[Slots], rejected: Iterable[Slots]) -> None:
        self.uses: Counter[int] = Counter()
        self._listed_with: dict[int, set[int]] = {}
        self._listed: list[tuple[Slot[int], ...]] = []
        self._rejected = list(map(as_slots, rejected))
        for bundle in kept:
            self.add(bundle)

    def add(self, bundle: Slots) -> None:
        slots = as_slots(bundle)
        self.uses.update(options_in(slots))
        for item in options_in(slots):
            self._listed_with.setdefault(item, set()).add(len(self._listed))
        self._listed.append(slots)

    def has(self, bundle: Slots) -> bool:
        """Whether this very bundle is listed or rejected, but for some of its options."""
        slots = as_slots(bundle)
        others = [*self._near(slots), *self._rejected]
        return any(_shared(slots, other) == size_of(slots) == size_of(other) for other in others)

    def admits(self, bundle: Slots) -> bool:
        slots = as_slots(bundle)
        return (
            all(any(self.uses[i] < BUNDLES_PER_PRODUCT for i in slot.items) for slot in slots)
            and not any(_repeats(slots, other) for other in self._near(slots))
            and not any(resembles(slots, rejected) for rejected in self._rejected)
        )

    def _near(self, slots: Sequence[Slot[int]]) -> list[tuple[Slot[int], ...]]:
        """The listed bundles that share a product with these slots."""
        places = filter(None, map(self._listed_with.get, options_in(slots)))
        return [self._listed[place] for place in set[int]().union(*places)]


def resembles(bundle: Slots, other: Slots) -> bool:
    """Whether a bundle holds all of another, or is that one with a product or so more or less.

    A fixed set resembles a deal that it is a way to fill, but the deal does not resemble the set.
    """
    ours, theirs = as_slots(bundle), as_slots(other)
    shared, size = _shared(ours, theirs), size_of(theirs)
    return shared >= 2 and (shared == size or 3 * shared >= size_of(ours) + size)


def _repeats(ours: Sequence[Slot[int]], listed: Sequence[Slot[int]]) -> bool:
    """Only a deal bars wider ones: the owner's pair must not keep its whole deal off the list."""
    return _shared(ours, listed) >= 2 or (
        shape_of(listed) != "fixed" and _shared(listed, ours) >= 2
    )


def _shared(ours: Sequence[Slot[Any]], theirs: Sequence[Slot[Any]]) -> int:
    """How many of their picks are taken by slots of ours that have half their options there."""
    is_pick_of_set = len(ours) == 1 and shape_of(theirs) == "fixed"
    if is_pick_of_set and _set_of(ours[0].items).issubset(options_in(theirs)):
        return ours[0].pick
    shared, our_options = 0, [(_set_of(slot.items), slot.pick) for slot in ours]
    for other in theirs:
        options, within = _set_of(other.items), 0
        for items, pick in our_options:
            within += pick * (2 * len(items & options) >= (len(items) or 1))
        shared += min(within, other.pick)
    return min(shared, size_of(ours))
