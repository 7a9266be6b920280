"""The one argument that every method is fitted on."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace

from goeswith.data import Bundle, BundleOrders, Shop
from goeswith.signals.orders import OrderSignals
from goeswith.signals.titles import TitleSignals
from goeswith.signals.types import Corrections, ProductTypes
from goeswith.text import Encoder, open_encoder


class Signals:
    """A shop, with its title and order evidence. Each piece is computed when first used."""

    def __init__(
        self, shop: Shop, encoder: Encoder | None = None, corrections: Corrections | None = None
    ) -> None:
        self.shop = shop
        self.titles = TitleSignals(shop.catalogue, encoder or open_encoder())
        self.orders = OrderSignals(shop.orders)
        self.types = ProductTypes(self.titles, self.orders, corrections)

    def corrected(self, corrections: Corrections) -> "Signals":
        """The same evidence under other corrections to its types. Nothing is inferred again."""
        other = copy(self)
        other.types = self.types.corrected(corrections)
        return other

    def with_bundles(self, bundles: Sequence[Bundle]) -> "Signals":
        """The same evidence, for a shop that offers these bundles and has sold none of them."""
        other = copy(self)
        other.shop = replace(self.shop, bundles=bundles, sessions=(), bundle_orders=BundleOrders())
        return other
