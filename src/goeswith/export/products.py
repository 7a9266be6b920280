"""The shop's products as its platform has them, from a products file or from its API."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from goeswith.data import Catalogue, Variant


@dataclass(frozen=True, eq=False)
class ShopProduct:
    id: str  # in the platform's API; empty if not known
    title: str
    variants: tuple[Variant, ...]  # a plain product is its own only variant
    sku: str = ""
    handle: str = ""
    options: tuple[str, ...] = ()  # the names of its variants' values
    image: str = ""
    active: bool = True
    in_stock: bool = True
    linked: tuple[str, ...] = ()  # ids


class Match(NamedTuple):
    """What one of our products is in the shop: all of a product, or one variant of it."""

    product: ShopProduct
    variants: tuple[Variant, ...]


Finder: TypeAlias = Callable[[str], Match | None]


def in_files(catalogue: Catalogue, platform: str) -> Finder:
    """Find products in what the shop's files said. One that is in none has a bare SKU."""

    def find(item: str) -> Match:
        listing = catalogue.listings.get(item)
        known = item in catalogue.ids
        image = catalogue.images[catalogue.ids.number(item)] if known else ""
        if listing and listing.platform == platform:
            variants = listing.variants or (Variant(listing.handle, listing.sku),)
            id_, sku, options = listing.handle, listing.sku, listing.options
        else:
            variants, id_, sku, options = (Variant(sku=item),), "", item, ()
        return Match(ShopProduct(id_, item, variants, sku, options=options, image=image), variants)

    return find
