"""Kits: one main product, with things of other types that suit it."""

from collections import Counter
from collections.abc import Hashable, Iterator
from functools import cache
from heapq import heapify, heappop, heappush

import numpy as np

from goeswith.data import Indices
from goeswith.discovery.scope import Scope
from goeswith.discovery.shortlist import Shortlist
from goeswith.signals import Signals
from goeswith.signals.types.companions import Recipe

KIT_SIZE = 4
MAINS_PER_GROUP = 12
MAINS_TRIED = 300
# No part costs more than this times the main product, or is a mere trifle beside it.
DEAREST_PART, CHEAPEST_PART = 1.0, 0.02
# Each kit by a recipe makes the next one by that recipe worth this much, for variety.
REPEAT = 0.9
# The same, for one with the very same types.
SAME_TYPES = 0.5
PRICE_WEIGHT = 0.25
ALIKE = 0.35
MANY_ORDERS = 500
TRIED_LIFT = 3


def kits(signals: Signals, scope: Scope, shortlist: Shortlist, mains: Indices) -> Iterator[Indices]:
    """The best first. Each heeds the shortlist, to which the caller adds those that it takes."""
    maker = _Maker(signals, scope, shortlist)
    if len(scope.orders.orders) >= MANY_ORDERS:
        # A type alone is too little to set against so many orders.
        mains = mains[signals.titles.titled[mains]]
    tried = _varied(mains, signals)
    recipes = [(m, recipe) for m in tried for recipe in signals.types.companions.recipes(m)]
    # Scores only fall as products are used up, so a kit is made again only when it comes first.
    queue = [(-maker.kit(*each)[0], at) for at, each in enumerate(recipes)]
    heapify(queue)
    made: Counter[Hashable] = Counter()
    while queue and queue[0][0] < 0:
        _, at = heappop(queue)
        main, recipe = recipes[at]
        key = recipe.name, int(signals.types.groups[main])
        score, items = maker.kit(main, recipe)
        sorts = frozenset(signals.types.groups[items].tolist())
        score *= REPEAT ** made[key] * SAME_TYPES ** made[sorts]
        if queue and -score > queue[0][0]:
            heappush(queue, (-score, at))
        elif score:
            made.update([key, sorts])
            maker.used.update((recipe.name, sort) for sort in sorts)
            yield np.array(items)


def _varied(mains: Indices, signals: Signals) -> list[int]:
    """The first few of each group, and one product of each title."""
    seen: Counter[int] = Counter()
    found: dict[str, int] = {}
    for item, group in zip(mains.tolist(), signals.types.groups[mains].tolist(), strict=True):
        if seen[group] < MAINS_PER_GROUP and len(found) < MAINS_TRIED:
            seen[group] += found.setdefault(signals.shop.catalogue.label(item), item) == item
    return list(found.values())


class _Maker:
    def __init__(self, signals: Signals, scope: Scope, shortlist: Shortlist) -> None:
        self._companions, self._groups = signals.types.companions, signals.types.groups
        self.used: Counter[tuple[str, int]] = Counter()  # the kits of each recipe with each group
        self._scope, self._shortlist = scope, shortlist
        self._least_likeness = ALIKE * (len(scope.orders.orders) >= MANY_ORDERS)
        self._partners = cache(self._bought_twice_with)
        self._size = int(np.clip(KIT_SIZE, scope.rules.min_size, scope.rules.max_size))

    def kit(self, main: int, recipe: Recipe) -> tuple[float, list[int]]:
        """A score of 0 if there is none. Fuller kits of liker, dearer products score more."""
        items, likeness = [main], []
        if self._shortlist.uses[main]:
            return 0.0, []
        needed, rest = recipe.parts[: recipe.essential], recipe.parts[recipe.essential :]
        # Parts take turns, the most needed more often.
        turns = [
            self.used[recipe.name, int(self._groups[part[0]])] + at for at, part in enumerate(rest)
        ]
        for at, part in enumerate([*needed, *(rest[n] for n in np.argsort(turns, kind="stable"))]):
            if len(items) >= self._size:
                break
            if choice := self._choice(items, part, recipe.use):
                items.append(choice[0])
                likeness.append(choice[1])
            elif at < recipe.essential:
                return 0.0, []
        if len(items) < 2 or not self._scope.fits(np.array(items)):
            return 0.0, []
        worth = np.fmax(self._scope.catalogue.prices[main], 1) ** PRICE_WEIGHT
        return (0.5 + float(np.mean(likeness))) * min(len(likeness), 2) * worth, items

    def _choice(self, items: list[int], part: Indices, use: int) -> tuple[int, float] | None:
        prices = self._scope.catalogue.prices
        share = (
            prices[part] / prices[items[0]] if prices[items[0]] > 0 else np.full(len(part), np.nan)
        )
        affordable = ~((share > DEAREST_PART) | (share < CHEAPEST_PART))
        among = part[self._scope.allowed[part] & affordable & (part != items[0])]
        least = np.where(np.isin(among, self._partners(items[0])), 0, self._least_likeness)
        for other, likeness in self._companions.choices(items[0], among, use, least):
            together = all(self._companions.fit_together(other, item) for item in items[1:])
            if (
                together
                and self._shortlist.admits([*items, other])
                and (likeness >= ALIKE or self._is_tried_with(items[0], other))
            ):
                return other, likeness
        return None

    def _bought_twice_with(self, main: int) -> Indices:
        orders = self._scope.orders
        items, counts = np.unique(
            orders.orders.baskets[orders.holding([main])].indices, return_counts=True
        )
        return items[counts > 1]

    def _is_tried_with(self, main: int, part: int) -> bool:
        """Where there are orders to go by, an unlike part must have been bought with the main."""
        if not self._least_likeness:
            return True
        return (self._scope.orders.cooccurrence.lift([main, part]) or 0) >= TRIED_LIFT
