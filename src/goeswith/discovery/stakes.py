"""The money at stake in a bundle: the orders that were one product short, and its worth."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from goeswith.data import Catalogue, Floats, Slot, size_of
from goeswith.signals import OrderSignals


class Stake(NamedTuple):
    one_short: int
    worth: float  # in money if `priced`; otherwise it only serves to order bundles
    priced: bool


class Stakes:
    def __init__(self, signals: OrderSignals, catalogue: Catalogue) -> None:
        self._signals, self._catalogue = signals, catalogue

    def of(self, slots: Sequence[Slot[int]]) -> Stake:
        """What the missing products are worth, discounted by how few go all the way.

        Undiscounted, any pair with a best-seller would lead the list. The share that do go on is
        squared, since those who stopped short are the less willing.
        """
        if size_of(slots) < 2:
            return Stake(0, 0, False)
        whole = len(self._signals.holding(slots))
        short = [len(near) - whole for near in self._signals.all_but_one(slots)]
        missing = sum(n * self.spend_on(slot) for n, slot in zip(short, slots, strict=True))
        priced = all((self._spend[list(slot.items)] > 0).any() for slot in slots)
        going_on = whole / max(whole + sum(short), 1)
        return Stake(sum(short), missing * going_on**2, priced)

    def spend_on(self, slot: Slot[int]) -> float:
        """What an order usually spends on one of these options; the shop's usual, if unknown."""
        items = np.array(slot.items, int)
        items = items[self._spend[items] > 0]
        if not len(items):
            return self._usual
        return float(np.average(self._spend[items], weights=self._signals.counts[items] + 1e-9))

    @cached_property
    def _spend(self) -> Floats:
        """By product: the geometric mean of its lines, which a few bulk orders hardly move."""
        orders, prices = self._signals.orders, self._catalogue.prices
        if orders.revenue is None:
            return prices
        items = orders.baskets.indices[paid := orders.revenue > 0]
        lines = np.bincount(items, minlength=len(prices))
        logs = np.bincount(items, np.log(orders.revenue[paid]), len(prices))
        return np.where(lines > 0, np.exp(logs / np.maximum(lines, 1)), prices)

    @cached_property
    def _usual(self) -> float:
        known = self._spend[self._spend > 0]
        return float(np.median(known)) if len(known) else 1
