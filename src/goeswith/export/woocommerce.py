"""Files for WooCommerce's product import."""

from collections.abc import Iterable, Sequence

from goeswith.data import Catalogue, InputError, Listing
from goeswith.export.drafts import description, not_yet_listed, sku_of
from goeswith.export.partners import partners, require_changes
from goeswith.policy import Entry
from goeswith.web.sheets import csv_text

DRAFT = -1
_GROUPED = ["Type", "SKU", "Name", "Published", "Description", "Tags", "Grouped products"]
# The importer stores a name as it comes, and themes print it as HTML.
_NO_TAGS = str.maketrans({"<": "&lt;", ">": "&gt;"})


def grouped(bundles: Sequence[Entry], catalogue: Catalogue) -> tuple[bytes, list[str]]:
    """A new draft grouped product for each bundle."""
    new, notes = not_yet_listed(bundles, catalogue)
    known = {
        item: _reference(listing)
        for entry in new
        for item in entry.items
        if (listing := catalogue.listings.get(item)) and listing.platform == "woocommerce"
    }
    if any(item not in known for entry in new for item in entry.items):
        notes.append(
            "Products that are in no WooCommerce products file are named by their ids in the "
            "orders, which the importer takes for SKUs."
        )
    rows = [
        (
            "grouped",
            sku_of(entry),
            entry.name.translate(_NO_TAGS),
            DRAFT,
            description(entry),
            "bundle",
            _listed(known.get(item, item) for item in entry.items),
        )
        for entry in new
    ]
    return csv_text(_GROUPED, rows).encode(), [
        "Import under Products > Import, with 'Update existing products' off.",
        "A grouped product has no price of its own: give the bundle's discount with a coupon.",
        *notes,
    ]


def cross_sells(bundles: Sequence[Entry], catalogue: Catalogue) -> tuple[bytes, list[str]]:
    """Existing products, with their bundle partners after the cross-sells they have."""
    linked, notes = partners(bundles, catalogue, "WooCommerce")
    # One key column only: the importer would store a blank cell in the other.
    by_id = all(product.handle for product in linked)
    rows = []
    for product, others in linked.items():
        if product.linked is None:
            raise InputError(
                "The products file has no Cross-sells column, so this export could wipe out the "
                "present ones: export your products with all columns, and give that file."
            )
        present = product.linked
        new = [_reference(o) for o in others if {o.sku, f"id:{o.handle}"}.isdisjoint(present)]
        if new and (key := product.handle if by_id else product.sku):
            rows.append((key, _listed([*present, *new])))
    require_changes(rows, notes)
    return csv_text(["ID" if by_id else "SKU", "Cross-sells"], rows).encode(), [
        "Import under Products > Import, with 'Update existing products' on.",
        "Present cross-sells are those of your products file, so it must be a fresh one.",
        *notes,
    ]


def _reference(listing: Listing) -> str:
    return listing.sku or f"id:{listing.handle}"


def _listed(references: Iterable[str]) -> str:
    return ", ".join(reference.replace(",", "\\,") for reference in references)
