"""Files for Shopify's product import."""

import re
import unicodedata
from collections.abc import Sequence

from goeswith.data import Catalogue, bundle_id
from goeswith.export.drafts import description, not_yet_listed, sku_of
from goeswith.export.partners import partners, require_changes
from goeswith.policy import Entry
from goeswith.web.sheets import as_text, csv_text

COMPLEMENTARY = (
    "Complementary products "
    "(product.metafields.shopify--discovery--product_recommendation.complementary_products)"
)
MOST_COMPLEMENTARY = 10


def products(bundles: Sequence[Entry], catalogue: Catalogue) -> tuple[bytes, list[str]]:
    """A new draft product for each bundle."""
    new, notes = not_yet_listed(bundles, catalogue)
    rows = [_draft(entry) for entry in new]
    notes += [f"{e.name!r} has no price: set one before publishing." for e in new if not e.price]
    return csv_text(list(rows[0]), [list(row.values()) for row in rows]).encode(), [
        "Import under Products > Import, with 'Overwrite products with matching handles' off.",
        "Shopify does not take a bundle's sales from the stock of its parts.",
        *notes,
    ]


def complementary(bundles: Sequence[Entry], catalogue: Catalogue) -> tuple[bytes, list[str]]:
    """Existing products, with their bundle partners after the complementary products they have.

    Shopify keeps the columns that a file leaves out, except that it makes every product in the
    file active. So only active products get a row.
    """
    linked, notes = partners(bundles, catalogue, "Shopify")
    rows = []
    for product, others in linked.items():
        present = product.linked or ()
        handles = dict.fromkeys(other.handle for other in others)
        new = [handle for handle in handles if handle not in (*present, product.handle)]
        room = max(MOST_COMPLEMENTARY - len(present), 0)
        if not product.title or as_text(product.title) != product.title:
            notes.append(f"{product.handle} is left out: importing it would change its title.")
        elif new[:room]:
            rows.append((product.handle, product.title, "; ".join([*present, *new[:room]])))
        if len(new) > room:
            notes.append(f"{product.handle} has no room for {', '.join(new[room:])}.")
    require_changes(rows, notes)
    return csv_text(["Handle", "Title", COMPLEMENTARY], rows).encode(), [
        "Import under Products > Import, with 'Overwrite products with matching handles' on.",
        "Titles and present links are those of your products file, so it must be a fresh one.",
        *notes,
    ]


def _draft(entry: Entry) -> dict[str, str]:
    price = entry.price
    return {
        "Handle": _handle(entry),
        "Title": entry.name,
        "Body (HTML)": description(entry),
        "Tags": "bundle",
        "Published": "false",
        "Option1 Name": "Title",
        "Option1 Value": "Default Title",
        "Variant SKU": sku_of(entry),
        "Variant Price": f"{price.suggested:.2f}" if price else "",
        "Variant Compare At Price": f"{price.regular:.2f}"
        if price and (price.saving or 0) > 0
        else "",
        "Variant Inventory Policy": "deny",
        "Variant Fulfillment Service": "manual",
        "Status": "draft",
    }


def _handle(entry: Entry) -> str:
    """The code at its end keeps it clear even of products that the shop's files don't show."""
    unaccented = unicodedata.normalize("NFKD", entry.name.casefold()).encode("ascii", "ignore")
    words = re.findall("[a-z0-9]+", unaccented.decode().replace("'", ""))
    return "-".join([*words[:12], bundle_id(entry.items)])
