"""What was bought together, by whom and when."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from goeswith.data.arrays import Floats, Indices, Sparse, Times, gathered, incidence
from goeswith.data.ids import GUEST


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Orders:
    """One row an order: oldest first where there are times, else as the file had them."""

    baskets: Sparse  # orders by products, float32 ones, columns sorted within a row
    customers: Indices  # a number in `Shop.customers`, or GUEST
    times: Times | None = None  # datetime64[s], never NaT
    revenue: Floats | None = None  # what each line came to, in step with `baskets.indices`
    quantities: Floats | None = None  # each line's units, in step with `revenue`
    places: Indices | None = None  # numbers from 0 for channels, stores or branches, if several
    ids: Sequence[str] | None = None  # the shop's order ids, if it has them; never saved

    @classmethod
    def of(
        cls,
        baskets: Iterable[Sequence[int] | Indices],
        products: int,
        customers: Sequence[int] | Indices | None = None,
        times: Times | None = None,
    ) -> "Orders":
        matrix = incidence(baskets, products)
        buyers = np.full(matrix.shape[0], GUEST) if customers is None else np.asarray(customers)
        return cls(baskets=matrix, customers=buyers.astype(np.int32), times=times)

    def __len__(self) -> int:
        return self.baskets.shape[0]

    @property
    def sizes(self) -> Indices:
        """The number of distinct products in each order."""
        return np.diff(self.baskets.indptr)

    def lines_of(self, rows: Indices) -> Indices:
        """Where these orders' lines are, in `baskets.indices`, `revenue` and `quantities`."""
        return gathered(self.baskets, rows)[0]

    def take(self, rows: Indices) -> "Orders":
        """These orders alone, over the same products and customers."""
        lines = self.lines_of(rows)
        return Orders(
            baskets=self.baskets[rows],
            customers=self.customers[rows],
            times=None if self.times is None else self.times[rows],
            revenue=None if self.revenue is None else self.revenue[lines],
            quantities=None if self.quantities is None else self.quantities[lines],
            places=None if self.places is None else self.places[rows],
        )

    def split(self, share: float) -> tuple["Orders", "Orders"]:
        """The earliest `share` of the orders, and the later rest."""
        earlier, later = np.split(np.arange(len(self)), [int(len(self) * share)])
        return self.take(earlier), self.take(later)


def _none() -> Indices:
    return np.empty(0, np.int32)


@dataclass(frozen=True, eq=False, repr=False)
class BundleOrders:
    """Purchases of supplied bundles, as pairs of numbers in `Shop.customers` and `Shop.bundles`."""

    customers: Indices = field(default_factory=_none)
    bundles: Indices = field(default_factory=_none)
    times: Times | None = None

    def __len__(self) -> int:
        return len(self.bundles)
