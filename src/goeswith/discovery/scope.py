"""Which orders and products a search may use."""

from dataclasses import dataclass, replace

import numpy as np

from goeswith.completion.intents import Intents
from goeswith.data import Catalogue, InputError, Mask, Orders, Slots
from goeswith.discovery.rules import Rules
from goeswith.discovery.stakes import Stakes
from goeswith.signals import OrderSignals, Signals


@dataclass(frozen=True, eq=False)
class Scope:
    """A shop's rules, applied to its catalogue and orders."""

    rules: Rules
    catalogue: Catalogue
    orders: OrderSignals  # those of the season, if one is set
    stakes: Stakes  # in all orders, as the evidence has them
    wanted: Mask  # the products that the rules let on the list
    allowed: Mask  # those of them that are on sale
    featured: Mask

    @classmethod
    def of(cls, rules: Rules, catalogue: Catalogue, signals: Signals) -> "Scope":
        orders = _in_months(signals.orders, rules.months) if rules.season else signals.orders
        wanted = rules.allowed(catalogue) & rules.in_categories(catalogue)
        if rules.theme:
            wanted &= Intents(signals).fit(rules.theme).strengths > 0
        stakes, allowed = Stakes(signals.orders, catalogue), wanted & on_sale(catalogue, orders)
        return cls(rules, catalogue, orders, stakes, wanted, allowed, rules.featured(catalogue))

    def over(self, orders: Orders) -> "Scope":
        """The same rules, as if the shop had only these orders."""
        signals = OrderSignals(orders)
        allowed = self.wanted & on_sale(self.catalogue, signals)
        return replace(
            self, orders=signals, stakes=Stakes(signals, self.catalogue), allowed=allowed
        )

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
