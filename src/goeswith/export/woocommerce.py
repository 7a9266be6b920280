"""Files for WooCommerce's product import."""

import json
from collections.abc import Iterable
from html import escape, unescape
from typing import Any
from urllib.parse import quote

from goeswith.data import Catalogue, Listing
from goeswith.export import wpc
from goeswith.export.drafts import TAG, Mark, description, file_of_drafts
from goeswith.export.links import additions
from goeswith.export.listings import listed_links, listings_of, require_changes
from goeswith.export.offers import Offer, Option, UnfitError, offer_of, weight_of
from goeswith.export.outgoing import Outgoing
from goeswith.export.products import in_files
from goeswith.policy import Entry
from goeswith.pricing import minor_units
from goeswith.web.sheets import csv_text

DRAFT = -1
_GIVE_PRODUCTS = "give your WooCommerce products export as the products file"


def plugin_bundles(outgoing: Outgoing, premium: bool = False) -> tuple[bytes, list[str]]:
    """A draft for each bundle, for WPC Product Bundles."""

    def row(entry: Entry) -> tuple[dict[str, Any], tuple[str, ...]]:
        offer = wpc.fitted(_offer(entry, outgoing.catalogue), premium)
        meta = wpc.settings(offer)
        by_id = all(option.product.id for option in offer.options)
        meta["woosb_ids"] = json.dumps(meta["woosb_ids"] if by_id else _by_sku(offer))
        draft = _draft(offer, wpc.TYPE, outgoing.catalogue)
        meta[wpc.MARK] = Mark.of(offer.sku, draft["Name"], draft["Description"])
        return draft | {f"Meta: {key}": value for key, value in meta.items()}, offer.notes

    return file_of_drafts(outgoing, row)


def official_bundles(outgoing: Outgoing) -> tuple[bytes, list[str]]:
    """A draft for each fixed set, for WooCommerce's own Product Bundles extension."""

    def row(entry: Entry) -> tuple[dict[str, Any], tuple[str, ...]]:
        if entry.shape != "fixed":
            raise UnfitError("this file holds only fixed sets")
        offer = _offer(entry, outgoing.catalogue)
        items = [_bundled_item(option, units) for option, _, units in offer.usual]
        draft = _draft(offer, "bundle", outgoing.catalogue)
        return draft | {"Bundled Items (JSON-encoded)": json.dumps(items)}, offer.notes

    return file_of_drafts(outgoing, row)


def linkable(catalogue: Catalogue) -> dict[str, Listing]:
    return listings_of(catalogue, "WooCommerce", "Cross-sells")


def cross_sells(outgoing: Outgoing) -> tuple[bytes, list[str]]:
    """Existing products, with what goes well with them after the cross-sells they have."""
    linked = listed_links(outgoing, linkable(outgoing.catalogue))
    # One key column only: the importer would store a blank cell in the other.
    by_id = all(product.handle for product, _ in linked)
    rows = []
    for product, others in linked:
        present = product.linked or ()
        lacking = (one for one in others if {one.sku, f"id:{one.handle}"}.isdisjoint(present))
        new = additions(present, (one.sku or f"id:{one.handle}" for one in lacking))
        if new and (key := product.handle if by_id else product.sku):
            rows.append((key, _listed([*present, *new])))
    require_changes(rows, [])
    return csv_text(["ID" if by_id else "SKU", "Cross-sells"], rows).encode(), []


def name_of(entry: Entry) -> str:
    """WooCommerce stores a name as HTML."""
    return escape(unescape(entry.name), quote=False)


def prices_of(offer: Offer) -> tuple[str, str]:
    """The regular and the sale price."""
    paid, regular = offer.prices(offer.usual)
    return (f"{regular:.2f}", f"{paid:.2f}") if regular else (f"{paid:.2f}", "")


def _offer(entry: Entry, catalogue: Catalogue) -> Offer:
    offer = offer_of(entry, in_files(catalogue, "woocommerce"), minor_units(catalogue))
    unfiled = [option for option in offer.options if option.item not in catalogue.listings]
    # Orders name a product that has no SKU by its ID or title, which the importer would not find.
    doubtful = (o for o in unfiled if o.item.isdecimal() or o.item == o.title or o.item[0] == "-")
    if titles := [option.title for option in doubtful]:
        named = ", ".join(titles[:3]) + f" and {len(titles) - 3} more" * (len(titles) > 3)
        raise UnfitError(f"no SKU or ID is known for {named}, so {_GIVE_PRODUCTS}")
    remark = "names products by the SKUs in your orders: see that its draft has them all"
    return offer.noting(remark * bool(unfiled))


def _draft(offer: Offer, type_: str, catalogue: Catalogue) -> dict[str, Any]:
    regular, sale = prices_of(offer)
    unit = next((one.weight_unit for one in catalogue.listings.values() if one.weight_unit), "kg")
    return {
        "Type": type_,
        "SKU": offer.sku,
        "Name": name_of(offer.entry),
        "Published": DRAFT,
        "Description": description(offer, catalogue),
        "Regular price": regular,
        "Sale price": sale,
        f"Weight ({unit})": weight_of(offer.usual),
        "Images": _listed([offer.image]),
        "Tags": TAG,
    }


def _by_sku(offer: Offer) -> str:
    """The plugin's older list, which needs no IDs, but has no choices."""
    if offer.entry.shape != "fixed" or not all(option.whole for option in offer.options):
        raise UnfitError(f"its products' IDs are not known, so {_GIVE_PRODUCTS}")

    def reference(option: Option) -> str:
        # The plugin strips any of "sku-" from a SKU's start. It is looked up in any case.
        return option.product.id or f"sku-{quote(option.product.sku.upper(), safe='')}"

    members = enumerate(offer.usual, 1)
    return ",".join(f"{reference(option)}/p{at}/{units}" for at, (option, _, units) in members)


def _bundled_item(option: Option, units: int) -> dict[str, Any]:
    product = option.product
    item: dict[str, Any] = {
        "product_id": f"id:{product.id}" if product.id else product.sku,
        **dict.fromkeys(("quantity_min", "quantity_max", "quantity_default"), units),
        "priced_individually": "no",
    }
    if not option.whole:
        if not all(variant.handle for variant in option.variants):
            raise UnfitError(f"the IDs of {option.title}'s variations are not known")
        allowed = [int(variant.handle) for variant in option.variants]
        item |= {"override_variations": "yes", "allowed_variations": allowed}
    return item


def _listed(references: Iterable[str]) -> str:
    return ", ".join(reference.replace(",", "\\,") for reference in references)
