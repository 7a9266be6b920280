"""Finding the products of the shop's files among those that it has now."""

from collections.abc import Iterable, Sequence

from goeswith.data import Catalogue
from goeswith.export.products import Match, ShopProduct


class Matcher:
    """A key that two products share finds neither, so that no bundle gets a wrong part."""

    def __init__(
        self, products: Sequence[ShopProduct], catalogue: Catalogue, platform: str
    ) -> None:
        self._catalogue, self._platform = catalogue, platform
        whole = [Match(product, product.variants) for product in products]
        single = [Match(p, (v,)) for p in products if p.options for v in p.variants]
        self._by_handle = _unique((match.product.handle, match) for match in whole)
        self._by_sku = _unique((match.product.sku, match) for match in whole)
        self._by_variant_sku = _unique((match.variants[0].sku, match) for match in single)
        self._by_title = _unique((match.product.title, match) for match in whole)
        self._by_line_name = _unique(
            (f"{one.product.title} - {joint.join(one.variants[0].values)}", one)
            for one in single
            for joint in [" / " if platform == "shopify" else ", "]
        )
        # A number means another product in another shop, such as a staging copy.
        same = [
            match.product.title == catalogue.label(catalogue.ids.number(item))
            for item, listing in catalogue.listings.items()
            if (match := self._by_handle.get(listing.handle))
        ]
        self._same_handles = platform == "shopify" or 2 * sum(same) > len(same)

    def __call__(self, item: str) -> Match | None:
        catalogue = self._catalogue
        listing = catalogue.listings.get(item)
        title = catalogue.label(catalogue.ids.number(item)) if item in catalogue.ids else item
        if listing and listing.platform == self._platform:
            skus, handle = [listing.sku, *(one.sku for one in listing.variants)], listing.handle
        else:
            listing, skus, handle = None, [item, *catalogue.variants.get(item, ())], item
        for sku in skus:
            if match := self._by_sku.get(sku):
                return match
            if match := self._by_variant_sku.get(sku):
                # Orders alone name one variant; a products file rolls them up into their product.
                alone = sku == item and not listing
                return match if alone else Match(match.product, match.product.variants)
        match = self._by_handle.get(handle)
        if match and (match.product.title == title or (listing and self._same_handles)):
            return match
        if listing or item != title:
            return None
        return self._by_title.get(title) or self._by_line_name.get(title)


def _unique(pairs: Iterable[tuple[str, Match]]) -> dict[str, Match | None]:
    found: dict[str, Match | None] = {"": None}
    for key, match in pairs:
        found[key] = None if key in found else match
    return found
