"""Which orders and products a search may use."""

from dataclasses import dataclass

import numpy as np

from goeswith.data import Catalogue, InputError, Mask, Slots
from goeswith.discovery.rules import Rules
from goeswith.signals import OrderSignals


@dataclass(frozen=True, eq=False)
class Scope:
    """A shop's rules, applied to its catalogue and orders."""

    rules: Rules
    catalogue: Catalogue
    orders: OrderSignals  # those of the season, if one is set
    allowed: Mask
    featured: Mask

    @classmethod
    def of(cls, rules: Rules, catalogue: Catalogue, orders: OrderSignals) -> "Scope":
        orders = _in_months(orders, rules.months) if rules.season else orders
        allowed = on_sale(catalogue, orders) & rules.allowed(catalogue)
        allowed &= rules.in_categories(catalogue)
        return cls(rules, catalogue, orders, allowed, rules.featured(catalogue))

    def fits(self, bundle: Slots) -> bool:
        return self.rules.fits(bundle, self.catalogue)


def on_sale(catalogue: Catalogue, orders: OrderSignals) -> Mask:
    """Available, and either still selling or known to be in stock."""
    return catalogue.available & (orders.still_selling | (catalogue.stock > 0))


def _in_months(signals: OrderSignals, months: list[int]) -> OrderSignals:
    orders = signals.orders
    if orders.times is None:
        raise InputError("The rules set a season, but the orders have no dates.")
    of_year = orders.times.astype("datetime64[M]").astype(int) % 12 + 1
    return OrderSignals(orders.take(np.flatnonzero(np.isin(of_year, months))))
