"""The one argument that every method is fitted on."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property

from scipy import sparse

from goeswith.data import Bundle, BundleOrders, Shop, Sparse, State
from goeswith.signals.orders import OrderSignals
from goeswith.signals.pairs import PairFeatures
from goeswith.signals.titles import TitleSignals
from goeswith.signals.types import Corrections, ProductTypes
from goeswith.signals.variants import Variants
from goeswith.text import Encoder, open_encoder
from goeswith.workers import one_blas_thread


class Signals:
    """A shop, with its title and order evidence. Each piece is computed when first used."""

    def __init__(
        self, shop: Shop, encoder: Encoder | None = None, corrections: Corrections | None = None
    ) -> None:
        self.shop = shop
        self.orders = OrderSignals(shop.orders)
        self.titles = TitleSignals(shop.catalogue, encoder or open_encoder(), self.orders)
        self.types = ProductTypes(self.titles, self.orders, corrections)

    @cached_property
    def pairs(self) -> PairFeatures:
        with one_blas_thread():
            return PairFeatures.of(self.shop, self.titles, self.types)

    @cached_property
    def bundles_with(self) -> Sparse:
        """Products by the shop's bundles."""
        return sparse.csr_array(self.shop.bundle_items.T)

    @cached_property
    def variants(self) -> Variants:
        return Variants(self.titles, self.orders, self.bundles_with)

    def state(self) -> State:
        """What is slow to compute, or needs the encoder."""
        return {
            "titles": self.titles.state(),
            "types": self.types.state(),
            "pairs": self.pairs.state(),
        }

    def restore(self, state: State) -> None:
        self.titles.restore(state["titles"])
        self.types.restore(state["types"])
        self.pairs = PairFeatures(self.types, **state["pairs"])

    def corrected(self, corrections: Corrections) -> "Signals":
        """The same evidence under other corrections to its types. Nothing is inferred again."""
        other = copy(self)
        other.types = self.types.corrected(corrections)
        if "pairs" in vars(self):
            other.pairs = replace(self.pairs, types=other.types)
        return other

    def with_bundles(self, bundles: Sequence[Bundle]) -> "Signals":
        """The same evidence, for a shop that offers these bundles and has sold none of them."""
        shop = replace(self.shop, bundles=bundles, sessions=(), bundle_orders=BundleOrders())
        other = self.with_shop(shop)
        other.orders, other.pairs = self.orders, self.pairs
        return other

    def with_shop(self, shop: Shop) -> "Signals":
        """The same titles and types, with this shop's orders and bundles."""
        other = copy(self)
        other.shop, other.orders = shop, OrderSignals(shop.orders)
        for name in ("pairs", "bundles_with", "variants"):
            vars(other).pop(name, None)
        return other
