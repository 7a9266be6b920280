"""What a bundle needs to become a new product on any platform."""

from collections.abc import Sequence
from html import escape

from goeswith.data import Catalogue, InputError, bundle_id
from goeswith.policy import Entry

# WordPress runs [shortcodes], and its importer reads \n as a line break.
_INERT = str.maketrans({"[": "&#91;", "\\": "&#92;"})


def sku_of(entry: Entry) -> str:
    """It depends only on the products, so a bundle is known again after a change of name."""
    return f"BUNDLE-{bundle_id(entry.items).upper()}"


def not_yet_listed(bundles: Sequence[Entry], catalogue: Catalogue) -> tuple[list[Entry], list[str]]:
    """The bundles that the shop does not have as products, and a note on each of the others."""
    listings = catalogue.listings.values()
    variants = (variant for group in catalogue.variants.values() for variant in group)
    taken = {sku.upper() for sku in (*catalogue.ids, *variants, *(one.sku for one in listings))}
    # A handle ends in the same code as the SKU.
    taken |= {f"BUNDLE-{one.handle.rpartition('-')[2].upper()}" for one in listings}
    new: dict[str, Entry] = {}
    notes = []
    for entry in bundles:
        if twin := new.get(sku_of(entry)):
            notes.append(f"{entry.name!r} is left out: {twin.name!r} has the same products.")
        elif sku_of(entry) in taken:
            notes.append(f"{entry.name!r} is left out: there is already a product {sku_of(entry)}.")
        else:
            new[sku_of(entry)] = entry
    if not new:
        raise InputError("Every approved bundle is already a product of the shop.")
    return list(new.values()), notes


def description(entry: Entry) -> str:
    """HTML for shoppers. A bundle's `reason` quotes the shop's sales, so it stays out."""
    products = "".join(f"<li>{_text(product.title)}</li>" for product in entry.products)
    intent = _text(entry.intent[:1].upper() + entry.intent[1:].rstrip("."))
    return (f"<p>{intent}.</p>" if intent else "") + f"<p>In this set:</p><ul>{products}</ul>"


def _text(words: str) -> str:
    return escape(words, quote=False).translate(_INERT)
