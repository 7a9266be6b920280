"""The table of export formats."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from goeswith.data import Catalogue, InputError
from goeswith.export import plain, shopify, woocommerce
from goeswith.policy import Entry

# A writer returns the file, and sentences on how to import it and what was left out.
Writer: TypeAlias = Callable[[Sequence[Entry], Catalogue], tuple[bytes, list[str]]]


@dataclass(frozen=True)
class Target:
    label: str
    file_name: str
    write: Writer
    media_type: str = "text/csv; charset=utf-8"
    for_sale: bool = True  # it goes to the shop, so it takes nothing that can't be sold


@dataclass(frozen=True)
class Export:
    content: bytes
    file_name: str
    media_type: str
    notes: list[str]  # for the owner to read before importing


TARGETS = {
    "shopify": Target("Shopify draft products", "shopify-bundles.csv", shopify.products),
    "shopify-complementary": Target(
        "Shopify complementary products", "shopify-complementary.csv", shopify.complementary
    ),
    "woocommerce": Target(
        "WooCommerce grouped products", "woocommerce-bundles.csv", woocommerce.grouped
    ),
    "woocommerce-cross-sells": Target(
        "WooCommerce cross-sells", "woocommerce-cross-sells.csv", woocommerce.cross_sells
    ),
    "csv": Target("CSV", "approved-bundles.csv", plain.as_csv, for_sale=False),
    "xlsx": Target(
        "Excel workbook",
        "approved-bundles.xlsx",
        plain.as_workbook,
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        for_sale=False,
    ),
    "json": Target(
        "JSON", "approved-bundles.json", plain.as_json, "application/json", for_sale=False
    ),
}


def export(to: str, bundles: Sequence[Entry], catalogue: Catalogue) -> Export:
    """Write bundles for one of `TARGETS`, or raise `InputError` if that can't be done safely."""
    if to not in TARGETS:
        raise InputError(f"Can't export to {to!r}: choose from {', '.join(TARGETS)}.")
    if not bundles:
        raise InputError("No bundle is approved yet: approve some first.")
    target = TARGETS[to]
    left_out = [entry for entry in bundles if entry.unsellable and target.for_sale]
    warnings = [
        f"{entry.name!r} {'is left out, as it holds' if entry in left_out else 'holds'} "
        f"{', '.join(f'{item} ({cause})' for item, cause in entry.causes.items())}."
        for entry in bundles
        if entry.unavailable
    ]
    warnings += [
        f"The parts of {entry.name!r} no longer cost what they did when you priced it."
        for entry in bundles
        if entry.price_stale
    ]
    if len(left_out) == len(bundles):
        raise InputError(" ".join(["No approved bundle can be sold now.", *warnings]))
    content, notes = target.write([entry for entry in bundles if entry not in left_out], catalogue)
    notes += warnings
    return Export(content, target.file_name, target.media_type, notes)
