"""Everything that is known about one shop."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from goeswith.data.arrays import Sparse, incidence
from goeswith.data.bundle import Bundle
from goeswith.data.catalogue import Catalogue
from goeswith.data.ids import Customers, Vocabulary
from goeswith.data.offers import BundleSales
from goeswith.data.orders import BundleOrders, Orders
from goeswith.data.reading import Reading


@dataclass(frozen=True)
class Session:
    """An order in which bundles were labelled. Products outside those bundles are noise."""

    items: tuple[int, ...]  # numbers in `Shop.catalogue`
    bundles: tuple[int, ...]  # numbers in `Shop.bundles`


@dataclass(frozen=True, eq=False, kw_only=True)
class Shop:
    catalogue: Catalogue
    orders: Orders
    customers: Customers = field(default_factory=Customers.from_ids)
    bundles: Sequence[Bundle] = ()  # supplied by the shop or by a labelling study
    sessions: Sequence[Session] = ()
    bundle_orders: BundleOrders = field(default_factory=BundleOrders)
    bundle_sales: BundleSales = field(default_factory=BundleSales)  # of goeswith's own bundles
    reading: Reading = field(default_factory=Reading)

    def __repr__(self) -> str:
        return (
            f"Shop({len(self.orders):,} orders, {len(self.catalogue):,} products, "
            f"{len(self.customers):,} customers, {len(self.bundles):,} bundles)"
        )

    @cached_property
    def bundle_ids(self) -> Vocabulary:
        return Vocabulary((bundle.id for bundle in self.bundles), "bundle")

    @cached_property
    def bundle_items(self) -> Sparse:
        """Bundles by products, 0 or 1."""
        members = (self.catalogue.ids.numbers(bundle.items) for bundle in self.bundles)
        return incidence(members, len(self.catalogue))
