"""Telling complements from collections."""

from collections import Counter

from goeswith.data import Indices, Kind
from goeswith.signals.types import UNKNOWN, ProductTypes


def kind_of_items(items: Indices, types: ProductTypes) -> Kind:
    """A collection if over two thirds of its products are in one group of types."""
    sizes = Counter(group for group in types.groups[items].tolist() if group != UNKNOWN)
    return "collection" if 3 * max(sizes.values(), default=0) > 2 * len(items) else "complement"
