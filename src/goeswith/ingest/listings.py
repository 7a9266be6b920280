"""How a platform's products export knows each product, for writing back to it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from goeswith.data import Listing, Variant
from goeswith.ingest.plan import Plan

_BETWEEN_LINKS = {"shopify": "[;,]", "woocommerce": r"(?<!\\),"}
_VALUES = [f"option{n}" for n in "123"]
_NAMES = [f"{value}_name" for value in _VALUES]


def listings_of(
    facts: pl.DataFrame, variants: pl.DataFrame, plans: Sequence[Plan]
) -> dict[str, Listing]:
    """`facts` has a row for each product, and `variants` one for each row of the files."""
    platform = plans[0].layout.platform
    if not platform:
        return {}
    # Only where a file has the column does a blank cell mean that there are no links.
    linking = all("linked" in plan.columns for plan in plans)
    unit = re.search(r"\((.+)\)", plans[0].columns.get("weight", ""))
    weight_unit = "g" if platform == "shopify" else unit[1] if unit else ""
    names, sold = _options_and_variants(variants, platform)
    listings = {}
    rows = facts["id", "handle", "sku", "title", "linked"].fill_null("").rows()
    for id_, handle, sku, title, linked in rows:
        entries = (entry.strip() for entry in re.split(_BETWEEN_LINKS[platform], linked))
        others = tuple(entry.replace("\\,", ",") for entry in entries if entry)
        own = platform, handle, sku, title, others if linking else None
        its = tuple(dict.fromkeys(sold[id_]))
        listings[id_] = Listing(*own, names.get(id_, ()), its, weight_unit)
    return _exact(listings, plans) if platform == "shopify" and linking else listings


def _options_and_variants(
    rows: pl.DataFrame, platform: str
) -> tuple[dict[str, tuple[str, ...]], dict[str, list[Variant]]]:
    weight = pl.col("weight").str.replace(",", ".").cast(pl.Float64, strict=False)
    shopify = platform == "shopify"
    sku = pl.when(pl.col("id") != pl.col("name")).then("id") if shopify else pl.col("sku")
    table = rows.select(
        "product",
        pl.concat_list(_NAMES).list.drop_nulls(),
        pl.lit("").alias("handle") if shopify else pl.col("handle").fill_null(""),
        sku.fill_null("").alias("sku"),
        pl.concat_list(pl.col(_VALUES).fill_null("")),
        "price",
        weight.fill_null(weight.filter("describes").first().over("product")),
        "sells",
    ).filter("sells")
    names: dict[str, tuple[str, ...]] = {}
    sold: dict[str, list[Variant]] = defaultdict(list)
    for product, options, handle, code, values, price, grams, _ in table.iter_rows():
        options = names.setdefault(product, tuple(options))
        sold[product].append(Variant(handle, code, tuple(values[: len(options)]), price, grams))
    return names, sold


def _exact(listings: dict[str, Listing], plans: Sequence[Plan]) -> dict[str, Listing]:
    """Forget the options of a product whose text was tidied: written back, it would change."""
    written: dict[str, set[str]] = defaultdict(set)
    for plan in plans:
        positions = plan.shape.positions
        columns = [positions[p] for p in ("handle", "title", *_NAMES, *_VALUES) if p in positions]
        for frame in plan.table.frames(columns):
            for handle, *cells in frame.select(map(str, columns)).iter_rows():
                written[handle].update(cells)

    def exact(one: Listing) -> bool:
        values = (value for variant in one.variants for value in variant.values)
        return written[one.handle] >= {one.title, *one.options, *values}

    return {id_: one if exact(one) else replace(one, options=()) for id_, one in listings.items()}
