"""A products file: what each product is, and every id under which orders may name it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Any

import numpy as np
import polars as pl

from goeswith.data import InputError, Listing, Reading
from goeswith.ingest import traits
from goeswith.ingest.choosing import product_plans
from goeswith.ingest.gather import Rows
from goeswith.ingest.listings import listings_of
from goeswith.ingest.options import Options
from goeswith.ingest.plan import Plan
from goeswith.ingest.tables import Source
from goeswith.ingest.variants import read_variants

TEXTS = ("title", "category", "type", "vendor", "description", "image")
FACTS: dict[str, Any] = {
    **dict.fromkeys(("id", *TEXTS), pl.String),
    "tags": pl.List(pl.String),
    **dict.fromkeys(("price", "cost", "stock"), pl.Float64),
    **dict.fromkeys(("listed", "fee"), pl.Boolean),
}


@dataclass(frozen=True, eq=False)
class Products:
    facts: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=FACTS))
    aliases: Mapping[str, str] = field(default_factory=dict)  # any other id or name: product id
    variants: Mapping[str, Sequence[str]] = field(default_factory=dict)
    listings: Mapping[str, Listing] = field(default_factory=dict)
    options: Mapping[str, Mapping[str, Sequence[str]]] = field(default_factory=dict)
    stock: Mapping[str, float] = field(default_factory=dict)  # of variants, where they have it
    currency: str = ""
    reading: Reading | None = None  # None unless a file was read in this run

    def product_ids(self, items: pl.Series, titles: pl.Series | None = None) -> pl.Series:
        """The product that each item is, or is a variant of, as "Tee - XL" is of "Tee"."""
        found = items.replace(self.aliases) if self.aliases else items
        if titles is not None and self.variants:
            parents = ids_by_title(self.facts.filter(pl.col("id").is_in(list(self.variants))))
            found = found.set(~found.is_in(self.facts["id"].implode()).fill_null(False), None)
            for title in (titles, titles.str.replace(r"^(.*) - .*", "$1")):
                found = found.fill_null(title.replace_strict(parents, default=None))
        return found.fill_null(items)


def ids_by_title(facts: pl.DataFrame) -> dict[str, str]:
    return dict(facts["title", "id"].drop_nulls().unique("title", keep="none").iter_rows())


def read_products(
    plans: Sequence[Plan], options: Options, notes: list[str], sold: Rows
) -> Products:
    variants, currency, rows = read_variants(plans, options, notes)
    families = (
        variants.filter(pl.col("id") != pl.col("product"))
        .group_by("product")
        .agg(pl.col("id").unique(maintain_order=True), "title")
    )
    facts = _roll_up(variants.with_columns(sales=_sales(sold) if len(families) else 0), families)
    platform, columns = plans[0].layout.platform, plans[0].columns
    files = tuple(dict.fromkeys(plan.table.name for plan in plans))
    return Products(
        facts=facts.select(*FACTS).with_columns(
            traits.plain_text(pl.col("description")), traits.listed(pl.col("tags"))
        ),
        aliases=_aliases(variants),
        variants={product: tuple(ids) for product, ids, _ in sorted(families.iter_rows())},
        listings=listings_of(facts, variants, plans),
        options=traits.options_of(variants, lists=platform == "woocommerce"),
        stock=dict(variants.filter("counts").drop_nulls("stock")["id", "stock"].iter_rows()),
        currency=currency,
        reading=Reading(
            files=files,
            layout=plans[0].layout.name,
            columns=columns,
            rows_read=rows,
            notes=(*notes,),
        ),
    )


def read_stock(source: Source, **options: Any) -> dict[str, float]:
    """Units in stock by product or variant id, from any products file. Takes `read`'s options.

    What is on sale but not counted has `math.inf`, and a product with a blank count is left out.
    """
    chosen = Options(**options)
    plans = product_plans(source, chosen, [], stock=True)
    if not (stock := read_products(plans, chosen, [], Rows({}, [])).stock):
        raise InputError(f"{plans[0].table.name} gives the stock of no product.")
    return dict(stock)


def _sales(sold: Rows) -> pl.Expr:
    """The lines that name each variant."""
    columns = (sold[part] for part in ("item", "title", "variant_id", "sku"))
    lines = {
        v: n for c in columns for v, n in zip(c.values, np.bincount(c.codes), strict=False) if v
    }
    named = pl.col("id", "name", "product_id")
    return pl.max_horizontal(named.replace_strict(lines, default=0, return_dtype=pl.Int64))


def _roll_up(variants: pl.DataFrame, families: pl.DataFrame) -> pl.DataFrame:
    """One row a product, with the price and cost of its best-selling variant or its middle one."""
    own, sold = pl.col("describes"), pl.col("sells")
    described = (
        variants.sort(~own, maintain_order=True)
        .group_by("product")
        .agg(
            pl.col(*TEXTS, "tags", "handle", "linked", "price", "cost").first(ignore_nulls=True),
            pl.col("sku").filter(own).first(),
            own_title=pl.col("title").filter(own).first(ignore_nulls=True),
            listed=(pl.col("listed") | ~own).all() & (pl.col("listed") & sold).any(),
            fee=pl.col("fee").any(),
        )
    )
    counted = variants.filter("counts").unique(["product", "id"]).group_by("product")
    stock = counted.agg(units=pl.col("stock").sum(), unknown=pl.col("stock").is_null().any())
    middle = (
        variants.filter(sold)
        .drop_nulls("price")
        .unique(["product", "id"], keep="first", maintain_order=True)
        .sort("price", maintain_order=True)
        .with_columns(off=(pl.int_range(pl.len()) - pl.len() / 2 + 0.25).abs().over("product"))
        .sort(-pl.col("sales"), "off")
        .unique("product", keep="first")
        .select("product", middle_price="price", middle_cost="cost")
    )
    shared = {product: traits.shared_title(titles) for product, _, titles in families.iter_rows()}
    shared_title = pl.col("product").replace_strict(shared, default=None, return_dtype=pl.String)
    return (
        described.join(stock, on="product", how="left")
        .join(middle, on="product", how="left")
        .with_columns(
            id="product",
            title=pl.coalesce("own_title", shared_title, "title"),
            price=pl.coalesce("middle_price", "price"),
            cost=pl.coalesce("middle_cost", "cost"),
            stock=pl.when(~pl.col("unknown") | (pl.col("units") == inf)).then("units"),
        )
        .sort("id")
    )


def _aliases(variants: pl.DataFrame) -> dict[str, str]:
    """An order line without a SKU names its product by the platform's id, or by its title."""
    aliases: dict[str, str] = {}
    for key in ("name", "item", "product_id", "id"):  # the weakest first
        named = variants.select(key, "product").drop_nulls()
        named = named.filter(~pl.col(key).is_in(variants["product"].implode())).unique()
        aliases.update(named.filter(pl.col(key).is_unique()).iter_rows())
    return aliases
