"""The table of export formats."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from goeswith.data import Catalogue, InputError
from goeswith.export import plain, shopify, woocommerce
from goeswith.review import Entry

# A writer returns the file, and sentences on how to import it and what was left out.
Writer: TypeAlias = Callable[[Sequence[Entry], Catalogue], tuple[bytes, list[str]]]


@dataclass(frozen=True)
class Target:
    label: str
    file_name: str
    write: Writer
    media_type: str = "text/csv; charset=utf-8"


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
    "csv": Target("CSV", "approved-bundles.csv", plain.as_csv),
    "xlsx": Target(
        "Excel workbook",
        "approved-bundles.xlsx",
        plain.as_workbook,
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ),
    "json": Target("JSON", "approved-bundles.json", plain.as_json, "application/json"),
}


def export(to: str, bundles: Sequence[Entry], catalogue: Catalogue) -> Export:
    """Write bundles for one of `TARGETS`, or raise `InputError` if that can't be done safely."""
    if to not in TARGETS:
        raise InputError(f"Can't export to {to!r}: choose from {', '.join(TARGETS)}.")
    if not bundles:
        raise InputError(
            "No bundle is approved yet: approve some on the page of `goeswith serve`, "
            "or with `goeswith approve`."
        )
    target = TARGETS[to]
    content, notes = target.write(bundles, catalogue)
    notes += [
        f"{entry.name!r} holds what is not on sale now: {', '.join(entry.unavailable)}."
        for entry in bundles
        if entry.unavailable
    ]
    return Export(content, target.file_name, target.media_type, notes)
