"""One type for each product: from the owner, the shop's columns, its orders or the title."""

from goeswith.signals.types.corrections import Corrections
from goeswith.signals.types.labels import label_for
from goeswith.signals.types.product_types import ProductTypes
from goeswith.signals.types.table import UNKNOWN, Source

__all__ = ["UNKNOWN", "Corrections", "ProductTypes", "Source", "label_for"]
