"""Whether a candidate may go on the list, and what each of its orders is worth."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from goeswith.data import Floats, Indices, Slot, filling, shape_of, size_of
from goeswith.discovery.candidates import Candidate
from goeswith.discovery.kinds import kind_of_items
from goeswith.discovery.options import narrowed
from goeswith.discovery.scope import Scope
from goeswith.discovery.settings import Settings
from goeswith.discovery.significance import Support, significance_level
from goeswith.signals.cooccurrence import MIN_LIFT, Cooccurrence
from goeswith.signals.types import ProductTypes

# A product's trend is drawn towards flat as if it had this many more orders.
TREND_PRIOR = 3
# Three or more products of guests' orders, as rare and as unrelated as this, may be one's habit.
RARE, UNRELATED = 0.005, 0.3


@dataclass(frozen=True, eq=False)
class Appraisal:
    slots: tuple[Slot[int], ...]  # without the options that do not belong
    scale: float  # what each order beyond chance is worth
    orders: Indices  # among the counted ones
    staple: bool  # it passes by its reach, and not by its lift


class Appraiser:
    def __init__(
        self,
        scope: Scope,
        types: ProductTypes,
        coherence: Callable[[Indices], float],
        settings: Settings,
    ) -> None:
        self._scope, self._types, self._coherence = scope, types, coherence
        self._settings, self._counted = settings, scope.orders.cooccurrence
        self._level = significance_level(self._counted.counts * scope.allowed)
        self._latest, self._steady = _trends(self._counted)
        self._slot_figures: dict[tuple[int, ...], tuple[float, bool, float]] = {}

    def bound(self, candidate: Candidate) -> float:
        """The part of an order's worth that is quick to find. The rest is at most 1."""
        slots, settings = candidate.slots, self._settings
        trends, featured, _ = zip(*map(self._figures, slots), strict=True)
        gain = settings.pick_gain if shape_of(slots) == "pick" else settings.size_gain
        scale = gain ** (size_of(slots) - 2) * min(trends) ** settings.trend_power
        scale *= settings.featured if any(featured) else 1
        scale *= candidate.customers / (candidate.customers + settings.shrinkage)
        return float(scale * (settings.incumbent if candidate.incumbent else 1))

    def appeal(self, candidate: Candidate) -> float:
        """What an order is worth, before the candidate is tested; 0 if the rules bar it."""
        slots, settings = candidate.slots, self._settings
        kind = kind_of_items(usual := np.array(filling(slots)), self._types)
        if kind not in self._scope.rules.kinds or not self._scope.fits(slots):
            return 0
        scale = self.bound(candidate)
        if shape_of(slots) != "pick":
            scale *= settings.collection if kind == "collection" else 1
            clarity = 1 if candidate.tight else self._coherence(usual) ** 2
            scale *= settings.incoherent + (1 - settings.incoherent) * clarity
        if shape_of(slots) != "fixed":
            mixture = sum(self._figures(slot)[2] for slot in slots)
            scale *= settings.deal * settings.mixed_slot**mixture
        return scale

    def appraise(self, candidate: Candidate) -> Appraisal | None:
        """None if the orders do not back it."""
        if not (slots := narrowed(candidate.slots, self._counted)):
            return None
        support = Support(slots, self._counted)
        level = max(self._level, candidate.level)
        if not support.backs_all(level) or self._is_habit(slots, support):
            return None
        scale = self.appeal(replace(candidate, slots=slots, customers=support.customers))
        scale *= support.usual_orders / len(support.orders)
        return Appraisal(slots, scale, support.orders, bool(support.lifts.min() < MIN_LIFT))

    def _is_habit(self, slots: Sequence[Slot[int]], support: Support) -> bool:
        guests = self._counted.guests
        return (
            len(slots) > 2
            and len(support.orders) < RARE * len(guests)
            and bool(guests[support.orders].all())
            and self._coherence(np.array(filling(slots))) < UNRELATED
        )

    def _mixture(self, items: list[int]) -> float:
        """From 0 for one type to 1 for many: the chance that two of its sales differ in type."""
        sales = np.bincount(
            self._types.numbers[items] + 1, self._counted.recent_counts[items] + 1e-9
        )
        return float(1 - np.square(sales / sales.sum()).sum())

    def _figures(self, slot: Slot[int]) -> tuple[float, bool, float]:
        """A slot's trend, whether it is featured, and its mixture."""
        if slot.items not in self._slot_figures:
            items = list(slot.items)
            latest, steady = self._latest[items].sum(), self._steady[items].sum()
            self._slot_figures[slot.items] = (
                float((latest + TREND_PRIOR) / (steady + TREND_PRIOR)),
                bool(self._scope.featured[items].any()),
                self._mixture(items) if len(items) > 1 else 0,
            )
        return self._slot_figures[slot.items]


def _trends(counted: Cooccurrence) -> tuple[Floats, Floats]:
    """Each product's very latest sales, and what its share of recent ones would give."""
    recent, latest = counted.by_item @ counted.recency, counted.by_item @ counted.recency**2
    return latest, recent * latest.sum() / max(recent.sum(), 1e-9)
