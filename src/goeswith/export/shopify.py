"""Files for Shopify's product import."""

import re
import unicodedata
from dataclasses import replace
from itertools import zip_longest

from goeswith.data import Catalogue, InputError, Listing
from goeswith.export.drafts import TAG, description, file_of_drafts
from goeswith.export.links import additions
from goeswith.export.listings import listed_links, listings_of, require_changes
from goeswith.export.offers import UnfitError, offer_of, weight_of
from goeswith.export.outgoing import Outgoing
from goeswith.export.products import in_files
from goeswith.policy import Entry, sku_of
from goeswith.pricing import Price
from goeswith.web.sheets import as_text, csv_text

LINKS_NAMESPACE, LINKS_KEY = "shopify--discovery--product_recommendation", "complementary_products"
COMPLEMENTARY = f"Complementary products (product.metafields.{LINKS_NAMESPACE}.{LINKS_KEY})"
MOST_OPTIONS = 3
_OPTIONS = [f"Option{n + 1} {part}" for n in range(MOST_OPTIONS) for part in ("Name", "Value")]


def products(outgoing: Outgoing) -> tuple[bytes, list[str]]:
    """A plain draft product for each fixed set."""
    return file_of_drafts(outgoing, lambda entry: _draft(entry, outgoing.catalogue))


def linkable(catalogue: Catalogue) -> dict[str, Listing]:
    known = listings_of(catalogue, "Shopify", "Search & Discovery 'Complementary products'")
    if not any(map(_has_options, known.values())):
        raise InputError(
            "Shopify refuses this file without each product's options, which are not known: give "
            "a whole products export again, or publish instead."
        )
    return known


def complementary(outgoing: Outgoing) -> tuple[bytes, list[str]]:
    """Existing products, with what goes well with them after the links they have.

    Shopify keeps the columns that a file leaves out, except that it makes every product in the
    file active. So only active products get rows, one for each variant, lest any be deleted.
    """
    rows, notes = [], []
    for product, others in listed_links(outgoing, linkable(outgoing.catalogue)):
        present = product.linked or ()
        new = additions(present, (one.handle for one in others if one.handle != product.handle))
        if new and not _writable(product):
            notes.append(f"{product.handle} is left out: the import could change it in other ways.")
        elif new:
            rows += _rows(product, "; ".join([*present, *new]))
    require_changes(rows, notes)
    return csv_text(["Handle", "Title", *_OPTIONS, COMPLEMENTARY], rows).encode(), notes


def handle_of(entry: Entry) -> str:
    """The code at its end keeps it clear even of products that the shop's files don't show."""
    unaccented = unicodedata.normalize("NFKD", entry.name.casefold()).encode("ascii", "ignore")
    words = re.findall("[a-z0-9]+", unaccented.decode().replace("'", ""))
    return "-".join([*words[:12], sku_of(entry).removeprefix("BUNDLE-").lower()])


def _draft(entry: Entry, catalogue: Catalogue) -> tuple[dict[str, object], tuple[str, ...]]:
    if entry.shape != "fixed":
        raise UnfitError("a file can't give shoppers a choice, but publishing can")
    # An unpriced draft is harmless here: the owner has to finish each one by hand anyway.
    priced = replace(entry, price=entry.price or Price(suggested=0))
    offer = offer_of(priced, in_files(catalogue, "shopify"))
    paid, regular = offer.prices(offer.usual)
    notes = [f"{entry.name!r} has no price: set one before you make it active."] * (not paid)
    if chosen := ", ".join(one.title for one in offer.options if len(one.product.variants) > 1):
        notes.append(f"In {entry.name!r}, shoppers can't say which {chosen} they want.")
    grams = weight_of(offer.usual)
    row: dict[str, object] = {
        "Handle": handle_of(entry),
        "Title": entry.name,
        "Body (HTML)": description(offer, catalogue, choosable=False),
        "Tags": TAG,
        "Published": "false",
        "Option1 Name": "Title",
        "Option1 Value": "Default Title",
        "Variant SKU": offer.sku,
        "Variant Grams": grams and round(grams),
        "Variant Price": f"{paid:.2f}" if paid else "",
        "Variant Compare At Price": f"{regular:.2f}" if paid and regular else "",
        "Variant Inventory Policy": "deny",
        "Variant Fulfillment Service": "manual",
        "Image Src": offer.image,
        "Status": "draft",
    }
    return row, tuple(notes)


def _has_options(product: Listing) -> bool:
    counts = {sum(map(bool, variant.values)) for variant in product.variants}
    return bool(product.options) and counts == {len(product.options)}


def _writable(product: Listing) -> bool:
    """Whether its title and options can be written back just as they are."""
    values = (value for variant in product.variants for value in variant.values)
    texts = (product.title, *product.options, *values)
    return bool(product.title) and _has_options(product) and all(as_text(t) == t for t in texts)


def _rows(product: Listing, links: str) -> list[list[str]]:
    rows = []
    for at, variant in enumerate(product.variants):
        title, names, linked = ("", (), "") if at else (product.title, product.options, links)
        pairs = zip_longest(range(MOST_OPTIONS), names, variant.values, fillvalue="")
        options = [str(cell) for _, *pair in pairs for cell in pair]
        rows.append([product.handle, title, *options, linked])
    return rows
