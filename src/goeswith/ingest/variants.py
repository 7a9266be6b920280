"""The rows of each platform's product export as variants that name their product."""

import polars as pl

from goeswith.ingest.words.cells import BACKORDERS, NO, SOLD_OUT, UNLISTED, YES, says

_ON_BACKORDER = says(pl.col("backorders"), BACKORDERS).fill_null(False)
_OFFERED = ~(
    says(pl.col("status"), UNLISTED).fill_null(False)
    | says(pl.col("published"), f"{NO}|{UNLISTED}").fill_null(False)
    | (pl.col("published") == "-1").fill_null(False)
)


def shopify(rows: pl.DataFrame, tracked_known: bool) -> pl.DataFrame:
    """Rows share a handle, and only the first describes the product."""
    described = ("title", "status", "published", "gift_card", "linked", "image")
    options = pl.concat_str("option1", "option2", "option3", separator=" / ", ignore_nulls=True)
    untracked = _ON_BACKORDER | (pl.col("tracker").is_null() & tracked_known)
    variants = (
        rows.filter(pl.col("handle").is_not_null())
        .with_columns(
            pl.col(described).drop_nulls().first().over("handle"),
            options=options.replace(["", "Default Title"], None),
        )
        .filter(
            pl.any_horizontal(pl.col("option1", "sku", "price").is_not_null())
            | pl.col("handle").is_first_distinct()
        )
        .with_columns(
            name=pl.concat_str(
                pl.coalesce("title", "handle"), "options", separator=" - ", ignore_nulls=True
            ),
            shared=pl.col("sku").is_not_null() & (pl.col("handle").n_unique().over("sku") > 1),
            stock=pl.when(~untracked).then("stock"),
            listed=_OFFERED,
            fee=says(pl.col("gift_card"), YES),
        )
        .with_columns(id=pl.coalesce(pl.when(~pl.col("shared")).then("sku"), "name"))
    )
    several = pl.col("id").n_unique().over("handle") > 1
    return variants.with_columns(
        product=pl.when(several).then("handle").otherwise("id"),
        sku=pl.when(~several | pl.col("shared")).then("sku"),
        describes=True,
        sells=True,
    )


def general(rows: pl.DataFrame, woocommerce: bool) -> pl.DataFrame:
    """A row may name its parent, which may have a row of its own."""
    title = pl.coalesce("title", "description")
    variants = rows.with_columns(
        id=pl.coalesce("sku", "product_id", "item", title),
        title=title,
        description=pl.when(pl.col("title").is_not_null()).then("description"),
        name=title,
        handle="product_id",
        price=pl.coalesce("sale_price", "price"),
        stock=pl.when(~_ON_BACKORDER).then("stock"),
        listed=_OFFERED & ~says(pl.col("in_stock"), SOLD_OUT).fill_null(False),
        shared=False,
        fee=False,
    ).filter(pl.col("id").is_not_null())
    if woocommerce:
        first_of = {
            name: pl.col(name).str.split(", ").list.first() for name in ("category", "image")
        }
        variants = variants.with_columns(**first_of)
    # A parent is named by its SKU or by its id, which WooCommerce writes as "id:123".
    by_number = variants.drop_nulls("product_id").unique("product_id", keep="first")
    number = pl.col("parent").str.strip_prefix("id:")
    parent = (
        pl.when(pl.col("parent").is_in(variants["id"].implode()))
        .then("parent")
        .when(pl.col("parent") != "0")
        .then(number.replace(by_number["product_id"], by_number["id"]))
    )
    variants = variants.with_columns(product=pl.coalesce(parent, "id"))
    tops = _tops(
        dict(variants.filter(pl.col("id") != pl.col("product"))["id", "product"].iter_rows())
    )
    own = pl.col("id") == pl.col("product")
    return variants.with_columns(product=pl.col("id").replace(tops)).with_columns(
        describes=own, sells=~own | own.all().over("product")
    )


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
