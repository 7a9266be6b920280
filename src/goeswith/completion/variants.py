"""Which products are one product in another size, pack or colour."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from goeswith.completion.traits import numbered
from goeswith.data import Floats, Indices, Mask
from goeswith.signals import TitleSignals
from goeswith.text import variant_key
from goeswith.text.words import COLOURS

_ORDERS_FOR_A_COLOUR = 3


@dataclass(frozen=True, eq=False)
class Variants:
    products: Indices  # equal for variants of one product; a product with no title has its own
    colours: Indices

    @classmethod
    def of(cls, titles: TitleSignals) -> Self:
        parsed = [titles.parsed(item) for item in range(len(titles.catalogue))]
        products = numbered(map(variant_key, parsed))
        own = -np.arange(len(parsed), dtype=np.int32)
        colours = numbered(COLOURS.intersection(title.words) for title in parsed)
        return cls(np.where(products > 0, products, own), colours)

    def mere(self, items: Indices, others: Indices, orders: Floats, bundles: Floats) -> Mask:
        """Whether pairs are mere variants, given the telling orders and the bundles with both.

        Another size or pack always is. Another colour is, until people are seen to take both.
        """
        both_taken = (orders >= _ORDERS_FOR_A_COLOUR) | (bundles > 0)
        same_colour = self.colours[items] == self.colours[others]
        return (self.products[items] == self.products[others]) & (same_colour | ~both_taken)
