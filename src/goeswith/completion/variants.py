"""Which products are one product in another size, pack or colour."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from goeswith.completion.traits import numbered
from goeswith.data import Indices, Mask
from goeswith.signals import TitleSignals
from goeswith.text import variant_key
from goeswith.text.words import COLOURS

# Another colour is a fair suggestion once this many orders hold both.
ORDERS_FOR_A_COLOUR = 3


@dataclass(frozen=True, eq=False)
class Variants:
    products: Indices  # equal for variants of one product; a product with no title has its own
    colours: Indices

    @classmethod
    def of(cls, titles: TitleSignals) -> Self:
        parsed = [titles.parsed(item) for item in range(len(titles.catalogue))]
        products = numbered(map(variant_key, parsed))
        own = -np.arange(len(parsed), dtype=np.int32)
        colours = numbered(COLOURS.intersection(t.words) for t in parsed)
        return cls(np.where(products > 0, products, own), colours)

    def mere(self, item: Indices, others: Indices, paired: Mask) -> Mask:
        """Whether each other is a mere variant of the item, given whether people take both."""
        same_colour = self.colours[item] == self.colours[others]
        return (self.products[item] == self.products[others]) & (same_colour | ~paired)
