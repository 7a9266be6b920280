"""A bundle's options with their prices and costs, in minor units such as cents."""

from collections.abc import Iterable, Mapping, Sequence
from math import ceil

import numpy as np

from goeswith.data import Catalogue, Floats, Mask, Slot, options_in

_WITHOUT_CENTS = set("JPY 円 KRW ₩ 원 VND ₫ IDR Rp CLP COP PYG HUF Ft ISK UGX XAF XOF".split())
_LARGE_PRICE = 150


def minor_units(catalogue: Catalogue) -> int:
    """How many make one unit of its money: 100, or 1 where nobody pays fractions, as of yen."""
    if catalogue.currency not in ("", "¥", "￥"):
        return 1 if catalogue.currency in _WITHOUT_CENTS else 100
    prices = catalogue.prices[catalogue.prices > 0]
    whole = len(prices) and (prices == prices.round()).all()
    return 1 if whole and np.median(prices) >= _LARGE_PRICE else 100


class Parts:
    """Each array has a figure for each option, for as many units as its slot takes."""

    def __init__(self, slots: Sequence[Slot[str]], catalogue: Catalogue) -> None:
        self.slots, self.ids = slots, options_in(slots)
        self.scale = scale = minor_units(catalogue)
        sizes = [len(slot.items) for slot in slots]
        self.slot_of = np.arange(len(slots)).repeat(sizes)
        numbers = catalogue.ids.numbers(self.ids)
        units = np.repeat([slot.quantity for slot in slots], sizes)
        self.prices: Floats = np.round(catalogue.prices[numbers].astype(float) * scale) * units
        self.costs: Floats = catalogue.costs[numbers].astype(float) * scale * units

    def among(self, items: Iterable[str]) -> Mask:
        wanted = set(items)
        return np.array([id_ in wanted for id_ in self.ids])

    def in_minor_units(self, amount: float) -> float:
        """An owner's own price keeps its cents, even where the shop's others have none."""
        return round(amount * 100) * self.scale / 100

    def spread(self, amounts: Mapping[str, float]) -> Floats:
        return np.array([self.in_minor_units(amounts.get(id_, 0)) for id_ in self.ids])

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
