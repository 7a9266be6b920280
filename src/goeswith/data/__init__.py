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
from goeswith.data.bundle import Bundle, Evidence, Kind, bundle_id, deal_id
from goeswith.data.catalogue import Catalogue, Listing, Variant
from goeswith.data.errors import GoeswithError, InputError, MissingExtraError, UnknownIdError
from goeswith.data.ids import GUEST, Customers, Vocabulary
from goeswith.data.orders import BundleOrders, Orders
from goeswith.data.query import Query
from goeswith.data.reading import Dropped, Reading
from goeswith.data.shop import Session, Shop
from goeswith.data.slots import (
    Shape,
    Slot,
    Slots,
    as_slots,
    filling,
    is_plain,
    options_in,
    shape_of,
    size_of,
)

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
    "Shape",
    "Shop",
    "Slot",
    "Slots",
    "Sparse",
    "State",
    "Times",
    "UnknownIdError",
    "Variant",
    "Vocabulary",
    "as_slots",
    "bundle_id",
    "deal_id",
    "filling",
    "incidence",
    "is_plain",
    "options_in",
    "row_of",
    "shape_of",
    "size_of",
    "top_k",
]
