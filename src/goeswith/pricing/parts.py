"""A bundle's options with their prices and costs, in cents."""

from collections.abc import Iterable, Mapping, Sequence
from math import ceil

import numpy as np

from goeswith.data import Catalogue, Floats, Mask, Slot, options_in


class Parts:
    """Each array has a figure for each option, for as many units as its slot takes."""

    def __init__(self, slots: Sequence[Slot[str]], catalogue: Catalogue) -> None:
        self.slots, self.ids = slots, options_in(slots)
        sizes = [len(slot.items) for slot in slots]
        self.slot_of = np.arange(len(slots)).repeat(sizes)
        numbers = catalogue.ids.numbers(self.ids)
        units = np.repeat([slot.quantity for slot in slots], sizes)
        self.prices: Floats = np.round(catalogue.prices[numbers].astype(float) * 100) * units
        self.costs: Floats = catalogue.costs[numbers].astype(float) * 100 * units

    def among(self, items: Iterable[str]) -> Mask:
        wanted = set(items)
        return np.array([id_ in wanted for id_ in self.ids])

    def spread(self, amounts: Mapping[str, float]) -> Floats:
        return np.array([round(amounts.get(id_, 0) * 100) for id_ in self.ids], float)

    def most(self, values: Floats) -> float:
        """The largest sum over any way to fill the slots. A sum is NaN if no way is known."""
        ranked = (np.sort(-values[self.slot_of == at]) for at in range(len(self.slots)))
        return -sum(float(row[: s.pick].sum()) for row, s in zip(ranked, self.slots, strict=True))

    def least(self, values: Floats) -> float:
        return -self.most(-values)

    def floor(self, min_margin: float, surcharges: Floats | float = 0) -> int:
        """The lowest single price at which every way keeps the margin. Unknown costs count as 0."""
        return ceil(round(self.most(np.nan_to_num(self.costs) / (1 - min_margin) - surcharges), 6))

    def keeps_margin(self, percent: float, min_margin: float) -> bool:
        """Whether every way does so, with this much off its own price."""
        needed = np.nan_to_num(self.costs) / (1 - min_margin) - self.prices * (1 - percent / 100)
        # Half a cent is kept in hand, as the shop rounds what it charges.
        return not self.most(needed) > (-0.5 if percent else 1e-6)
