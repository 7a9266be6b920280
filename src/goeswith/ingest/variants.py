"""The rows of each platform's product export as variants that name their product."""

import time
from collections.abc import Sequence
from math import inf

import polars as pl

from goeswith.data import InputError
from goeswith.ingest.column import CELL
from goeswith.ingest.dates import DAY, NO_TIME, parse_times
from goeswith.ingest.numbers import currencies, parse_numbers
from goeswith.ingest.options import Options
from goeswith.ingest.plain import sound_rows
from goeswith.ingest.plan import Plan
from goeswith.ingest.traits import are_names, classified
from goeswith.ingest.words.headers import PRODUCTS, TRAIT_PARTS
from goeswith.ingest.words.layouts import PRODUCT_LAYOUTS

_NUMBERS = ("price", "sale_price", "cost", "stock")
_PARTS = {*PRODUCTS, *(part for layout in PRODUCT_LAYOUTS for part in layout.parts)}


def read_variants(
    plans: Sequence[Plan], options: Options, notes: list[str]
) -> tuple[pl.DataFrame, str, int]:
    """The variants, their currency and the number of rows read.

    A row `describes` its product, `sells` as one of its variants, or both; its stock `counts`.
    """
    platform = plans[0].layout.platform
    if any(plan.layout.platform != platform for plan in plans):
        raise InputError("The products files are of different layouts: pass those of one platform.")
    rows = sound_rows(plans)
    if (
        rows["stock"].empty and rows["in_stock"].where(CELL.str.contains(r"[2-9]|\d\d")).any()
    ):  # it heads a count
        rows.columns["stock"] = rows.columns.pop("in_stock")
    figures = {part: rows[part] for part in _NUMBERS}
    numbers = parse_numbers(figures, options.decimal, notes, plans[0].large_prices)
    starts, ends = (parse_times(rows[part], options.dates) for part in ("sale_from", "sale_until"))
    on_sale = ((starts == NO_TIME) | (starts <= time.time())) & (ends >= time.time() - DAY)

    def stated(part: str, *lists: str) -> pl.Expr:
        return pl.lit(pl.Series(rows[part].says(*lists)))

    uncounted = pl.col("stock").is_null()
    untracked = pl.col("tracker").is_null() & ("tracker" in plans[0].shape.positions)
    table = pl.DataFrame(
        {part: rows[part].texts() for part in _PARTS}
        | {part: pl.Series(values, nan_to_null=True) for part, values in numbers.items()}
    ).with_columns(
        price=pl.coalesce(pl.when(pl.Series(on_sale)).then("sale_price"), "price"),
        stock=pl.when(
            stated("in_stock", "no", "sold_out") | (uncounted & stated("stock", "no", "sold_out"))
        )
        .then(0)
        .when(
            stated("backorders", "yes", "backorders") | stated("in_stock", "backorders") | untracked
        )
        .then(inf)
        .when(
            uncounted & (stated("in_stock", "yes", "in_stock") | stated("stock", "yes", "in_stock"))
        )
        .then(inf)
        .otherwise("stock"),
        listed=~stated("status", "unlisted")
        & ~stated("published", "no", "unlisted")
        & pl.col("published").ne_missing("-1"),
        fee=stated("gift_card", "yes"),
    )
    variants = _shopify(table) if platform == "shopify" else _general(table, bool(platform))
    if variants.is_empty():
        raise InputError(f"{plans[0].table.name} has a header but no products.")
    # A parent that counts its own stock does so for all its variants.
    counting = ~pl.col("sells") & pl.col("stock").is_between(0, inf, "none")
    by_parent = (counting.any() & pl.col("stock").fill_null(inf).max().eq(inf)).over("product")
    same = ("product", "id")  # a row for each warehouse
    variants = variants.with_columns(
        counts=pl.col("sells") != by_parent,
        stock=pl.when(pl.col("stock").count().over(same) > 0).then(
            pl.col("stock").sum().over(same).clip(0)
        ),
    )
    return classified(variants), currencies(rows["currency"], rows["price"]).commonest, len(rows)


def _shopify(rows: pl.DataFrame) -> pl.DataFrame:
    """Rows share a handle, and only the first describes the product."""
    options = pl.concat_str("option1", "option2", "option3", separator=" / ", ignore_nulls=True)
    shared = pl.col("handle").n_unique().over("sku") > 1  # so the title has to serve
    variants = (
        rows.filter(pl.col("handle").is_not_null())
        .with_columns(
            pl.col("title", "image", *TRAIT_PARTS).drop_nulls().first().over("handle"),
            pl.col("listed").all().over("handle"),
            sku=pl.when(~shared).then("sku"),
            options=options.replace(["", "Default Title"], None),
        )
        .filter(
            pl.any_horizontal(pl.col("option1", "sku", "price").is_not_null())
            | pl.col("handle").is_first_distinct()
        )
        .with_columns(
            name=pl.concat_str(
                pl.coalesce("title", "handle"), "options", separator=" - ", ignore_nulls=True
            )
        )
        .with_columns(id=pl.coalesce("sku", "name"))
    )
    several = pl.col("id").n_unique().over("handle") > 1
    return variants.with_columns(
        product=pl.when(several).then("handle").otherwise("id"),
        sku=pl.when(~several).then("sku"),
        describes=True,
        sells=True,
    )


def _general(rows: pl.DataFrame, woocommerce: bool) -> pl.DataFrame:
    """A row may name its parent, which may have a row of its own."""
    number, sku = pl.col("product_id"), pl.col("sku")
    # One product's id may be another's SKU.
    taken = number.is_in(sku.filter(sku.ne_missing(number)).drop_nulls().implode())
    named = are_names(rows["item"]) and rows["sku"].count() + rows["product_id"].count() > 0
    title = pl.coalesce("title", "item") if named else pl.col("title")
    variants = (
        rows.with_columns(
            pl.when(taken).then("id:" + number).otherwise(number).alias("product_id"),
            pl.when(title.is_not_null()).then("description"),
            title=pl.coalesce(title, "description"),
            handle=number,
        )
        .with_columns(id=pl.coalesce(sku, number, "item", "title"), name="title")
        .drop_nulls("id")
    )
    if woocommerce:
        variants = variants.with_columns(pl.col("category", "image").str.split(", ").list.first())
    # A parent is named by its SKU or by its id, which WooCommerce writes as "id:123".
    by_number = variants.drop_nulls("handle").unique("handle", keep="first")
    by_id = pl.col("parent").str.strip_prefix("id:").replace(by_number["handle"], by_number["id"])
    parent = (
        pl.when(pl.col("parent").is_in(variants["id"].implode()))
        .then("parent")
        .when(pl.col("parent") != "0")
        .then(by_id)
    )
    children = variants.select("id", parent=parent).filter(pl.col("id") != pl.col("parent"))
    own = pl.col("id") == pl.col("product")
    return variants.with_columns(
        product=pl.col("id").replace(_tops(dict(children.iter_rows())))
    ).with_columns(describes=own, sells=~own | own.all().over("product"))


def _tops(parents: dict[str, str]) -> dict[str, str]:
    """The ancestor at the top of each chain of parents. In a loop, that is the lowest id."""
    tops: dict[str, str] = {}
    for start in parents:
        chain, id_ = set(), start
        while id_ in parents and id_ not in tops and id_ not in chain:
            chain.add(id_)
            id_ = parents[id_]
        tops |= dict.fromkeys(chain, min(chain) if id_ in chain else tops.get(id_, id_))
    return tops
