"""The table of export formats."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from goeswith.data import Catalogue, InputError
from goeswith.export import plain, shopify, woocommerce
from goeswith.export.deal_sheet import deal_sheet
from goeswith.export.outgoing import Outgoing
from goeswith.policy import Entry

# A writer returns the file, and sentences on what it left out.
Writer: TypeAlias = Callable[[Outgoing], tuple[bytes, list[str]]]

_IMPORT = "Import under Products > Import, with {}."
_NEW_WOOCOMMERCE = _IMPORT.format("'Update existing products' off")
_FRESH = "It writes back the {} of your products file, so use a fresh one, or publish instead."


@dataclass(frozen=True)
class Target:
    label: str
    file_name: str
    write: Writer
    advice: tuple[str, ...] = ()
    media_type: str = "text/csv; charset=utf-8"
    for_sale: bool = True  # it goes to the shop, so it takes nothing that can't be sold
    # A file of links needs no bundle, but this refuses a catalogue that it can't safely change.
    linkable: Callable[[Catalogue], object] | None = None


@dataclass(frozen=True)
class Export:
    content: bytes
    file_name: str
    media_type: str
    notes: list[str]  # for the owner to read before importing


TARGETS = {
    "shopify": Target(
        "Shopify draft products",
        "shopify-bundles.csv",
        shopify.products,
        (
            "These are plain products, not real bundles: a sale takes nothing from the parts' "
            "stock, and they never sell out. Only publishing makes real bundles.",
            _IMPORT.format("'Overwrite products with matching handles' off"),
        ),
    ),
    "shopify-complementary": Target(
        "Shopify complementary products",
        "shopify-complementary.csv",
        shopify.complementary,
        (
            _IMPORT.format("'Overwrite products with matching handles' on"),
            _FRESH.format("titles, variants and links"),
        ),
        linkable=shopify.linkable,
    ),
    "woocommerce": Target(
        "WooCommerce bundles",
        "woocommerce-bundles.csv",
        woocommerce.plugin_bundles,
        ("It needs the free plugin WPC Product Bundles.", _NEW_WOOCOMMERCE),
    ),
    "woocommerce-premium": Target(
        "WooCommerce bundles with variations",
        "woocommerce-premium.csv",
        partial(woocommerce.plugin_bundles, premium=True),
        ("It needs the paid Premium version of WPC Product Bundles.", _NEW_WOOCOMMERCE),
    ),
    "woocommerce-extension": Target(
        "WooCommerce bundles, paid extension",
        "woocommerce-extension.csv",
        woocommerce.official_bundles,
        ("It needs WooCommerce's own extension, Product Bundles.", _NEW_WOOCOMMERCE),
    ),
    "woocommerce-cross-sells": Target(
        "WooCommerce cross-sells",
        "woocommerce-cross-sells.csv",
        woocommerce.cross_sells,
        (_IMPORT.format("'Update existing products' on"), _FRESH.format("cross-sells")),
        linkable=woocommerce.linkable,
    ),
    "sheet": Target(
        "Deal sheet",
        "deal-sheet.html",
        deal_sheet,
        ("A page to print, with every choice and price, for a bundle app, a till or a menu.",),
        "text/html; charset=utf-8",
    ),
    "csv": Target("CSV", "approved-bundles.csv", plain.as_csv, for_sale=False),
    "xlsx": Target(
        "Excel workbook",
        "approved-bundles.xlsx",
        plain.as_workbook,
        media_type="application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        for_sale=False,
    ),
    "json": Target(
        "JSON", "approved-bundles.json", plain.as_json, (), "application/json", for_sale=False
    ),
}


def export(to: str, bundles: Sequence[Entry], catalogue: Catalogue) -> Export:
    """Like `write`, for just these bundles."""
    return write(to, Outgoing(bundles, catalogue))


def write(to: str, outgoing: Outgoing) -> Export:
    """The file for one of `TARGETS`. Raises `InputError` if it can't be written safely."""
    if to not in TARGETS:
        raise InputError(f"Can't export to {to!r}: choose from {', '.join(TARGETS)}.")
    target, warnings = TARGETS[to], []
    if not target.linkable:
        if not outgoing.approved:
            raise InputError("No bundle is approved yet: approve some first.")
        warnings = outgoing.warnings(target.for_sale)
        if target.for_sale and not outgoing.sellable:
            raise InputError(" ".join(["No approved bundle can be sold now.", *warnings]))
    content, notes = target.write(outgoing)
    notes = [*target.advice, *notes, *warnings]
    return Export(content, target.file_name, target.media_type, notes)
