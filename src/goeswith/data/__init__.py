"""What every other package talks about: shops, bundles, ids and errors."""

from goeswith.data.arrays import (
    Floats,
    Indices,
    Mask,
    Sparse,
    State,
    Times,
    incidence,
    row_of,
    top_k,
)
from goeswith.data.bundle import Bundle, Evidence, Kind, bundle_id
from goeswith.data.catalogue import Catalogue, Listing
from goeswith.data.errors import GoeswithError, InputError, MissingExtraError, UnknownIdError
from goeswith.data.ids import GUEST, Customers, Vocabulary
from goeswith.data.orders import BundleOrders, Orders
from goeswith.data.query import Query
from goeswith.data.reading import Dropped, Reading
from goeswith.data.shop import Session, Shop

__all__ = [
    "GUEST",
    "Bundle",
    "BundleOrders",
    "Catalogue",
    "Customers",
    "Dropped",
    "Evidence",
    "Floats",
    "GoeswithError",
    "Indices",
    "InputError",
    "Kind",
    "Listing",
    "Mask",
    "MissingExtraError",
    "Orders",
    "Query",
    "Reading",
    "Session",
    "Shop",
    "Sparse",
    "State",
    "Times",
    "UnknownIdError",
    "Vocabulary",
    "bundle_id",
    "incidence",
    "row_of",
    "top_k",
]
