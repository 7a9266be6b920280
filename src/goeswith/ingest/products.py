"""A products file: what each product is, and every id under which orders may name it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

import polars as pl

from goeswith.data import InputError, Listing
from goeswith.ingest import traits
from goeswith.ingest import variants as platforms
from goeswith.ingest.matching import assign, layout_of
from goeswith.ingest.numbers import currency_of, parse_numbers
from goeswith.ingest.options import Options
from goeswith.ingest.plain import sound_rows
from goeswith.ingest.plan import Plan
from goeswith.ingest.shapes import Long
from goeswith.ingest.tables import Table
from goeswith.ingest.words.headers import PRODUCTS
from goeswith.ingest.words.layouts import PRODUCT_LAYOUTS, PRODUCT_LIST

_NUMBERS = ("price", "sale_price", "cost", "stock")
_PARTS = {*PRODUCTS, *(part for layout in PRODUCT_LAYOUTS for part in layout.parts)}
_BETWEEN_LINKS = {"shopify": "[;,]", "woocommerce": r"(?<!\\),"}
_TEXTS = ("title", "category", "type", "vendor", "tags", "description", "image")
_FACTS = {
    **dict.fromkeys(("id", *_TEXTS), pl.String),
    **dict.fromkeys(("price", "cost", "stock"), pl.Float64),
    **dict.fromkeys(("listed", "fee"), pl.Boolean),
}


@dataclass(frozen=True, eq=False)
class Products:
    facts: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=_FACTS))
    aliases: Mapping[str, str] = field(default_factory=dict)  # any id or line name: product id
    variants: Mapping[str, Sequence[str]] = field(default_factory=dict)
    listings: Mapping[str, Listing] = field(default_factory=dict)
    options: Mapping[str, Mapping[str, Sequence[str]]] = field(default_factory=dict)
    shared_skus: frozenset[str] = frozenset()  # each used by several products
    currency: str = ""
    rows: int = 0

    def product_ids(self, items: pl.Series) -> pl.Series:
        """The product that each item is, or is a variant of."""
        return items.replace(self.aliases) if self.aliases else items

    def facts_of(self, items: pl.Series) -> pl.DataFrame:
        """A row for each item, which is all null if the file does not have it."""
        wanted = self.product_ids(items).to_frame("wanted")
        return wanted.join(
            self.facts,
            left_on="wanted",
            right_on="id",
            how="left",
            coalesce=False,
            maintain_order="left",
        )


def plan_products(table: Table, chosen: Mapping[str, str]) -> Plan | None:
    """None if no column names the products."""
    layout = layout_of(table, PRODUCT_LAYOUTS, PRODUCT_LIST)
    if "item" in chosen:
        chosen = {"sku": "", "product_id": "", **chosen}
    positions = assign(table, PRODUCTS, chosen, layout)
    named = positions.keys() & {"sku", "product_id", "item", "title"}
    return Plan(table, Long(positions), layout) if named else None


def read_products(plans: Sequence[Plan], options: Options, notes: list[str]) -> Products:
    platform = plans[0].layout.platform
    if any(plan.layout.platform != platform for plan in plans):
        raise InputError("The products files are of different layouts: pass those of one platform.")
    rows = sound_rows(plans)
    numbers = parse_numbers({part: rows[part] for part in _NUMBERS}, options.decimal, notes)
    table = pl.DataFrame(
        {part: rows[part].texts() for part in _PARTS}
        | {part: pl.Series(values, nan_to_null=True) for part, values in numbers.items()}
    )
    if platform == "shopify":
        variants = platforms.shopify(table, "tracker" in plans[0].shape.positions)
    else:
        variants = platforms.general(table, platform == "woocommerce")
    variants = traits.classified(variants)
    if variants.is_empty():
        raise InputError(f"{plans[0].table.name} has a header but no products.")
    families = (
        variants.filter(pl.col("id") != pl.col("product"))
        .group_by("product")
        .agg(pl.col("id").unique(maintain_order=True), "title")
    )
    facts = _roll_up(variants, families)
    return Products(
        facts=facts.select(*_FACTS).with_columns(traits.plain_text(pl.col("description"))),
        options=traits.options_of(variants, lists=platform == "woocommerce"),
        aliases=_aliases(variants),
        variants={product: tuple(ids) for product, ids, _ in sorted(families.iter_rows())},
        listings=_listings(facts, platform, "linked" in plans[0].columns) if platform else {},
        shared_skus=frozenset(variants.filter("shared")["sku"]),
        currency=currency_of(rows["currency"], rows["price"]),
        rows=len(rows),
    )


def _roll_up(variants: pl.DataFrame, families: pl.DataFrame) -> pl.DataFrame:
    """One row a product. Its price and cost are those of its middle variant by price."""
    own, sold = pl.col("describes"), pl.col("sells")
    texts = (*_TEXTS, "handle", "sku", "linked")
    described = (
        variants.sort(~own, maintain_order=True)
        .group_by("product")
        .agg(
            pl.col(*texts, "price", "cost").first(ignore_nulls=True),
            own_title=pl.col("title").filter(own).first(ignore_nulls=True),
            own_sku=pl.col("sku").filter(own & ~pl.col("shared")).first(),
            own_stock=pl.col("stock").filter(~sold).first(),
            listed=(pl.col("listed") | ~own).all() & (pl.col("listed") & sold).any(),
            fee=pl.col("fee").any(),
        )
    )
    units = variants.filter(sold).unique(["product", "id"], keep="first", maintain_order=True)
    stock = units.group_by("product").agg(
        stock=pl.col("stock").clip(0).sum(), untracked=pl.col("stock").is_null().any()
    )
    middle = (
        units.drop_nulls("price")
        .sort("price", maintain_order=True)
        .filter((pl.int_range(pl.len()) == (pl.len() - 1) // 2).over("product"))
        .select("product", middle_price="price", middle_cost="cost")
    )
    shared_titles = {product: _shared_title(titles) for product, _, titles in families.iter_rows()}
    shared_title = pl.col("product").replace_strict(
        shared_titles, default=None, return_dtype=pl.String
    )
    return (
        described.join(stock, on="product", how="left")
        .join(middle, on="product", how="left")
        .with_columns(
            id="product",
            title=pl.coalesce("own_title", shared_title, "title"),
            sku="own_sku",
            price=pl.coalesce("middle_price", "price"),
            cost=pl.coalesce("middle_cost", "cost"),
            stock=pl.when("untracked").then("own_stock").otherwise("stock"),
        )
        .sort("id")
    )


def _shared_title(titles: Sequence[str | None]) -> str | None:
    """The words that every variant's title starts with: "Tee" for "Tee - S" and "Tee - M"."""
    places = zip(*(title.split() for title in titles if title), strict=False)
    shared = takewhile(lambda words: len(set(words)) == 1, places)
    return " ".join(words[0] for words in shared).rstrip(" -–,/(:") or None


def _aliases(variants: pl.DataFrame) -> dict[str, str]:
    """An order line without a SKU names its product by the platform's id, or by its title."""
    aliases: dict[str, str] = {}
    for key in ("name", "item", "product_id", "id"):  # the weakest first
        named = variants.drop_nulls(key).select(key, "product").unique()
        aliases.update(named.filter(pl.col(key).is_unique()).iter_rows())
    aliases.update((product, product) for product in variants["product"])
    return aliases


def _listings(facts: pl.DataFrame, platform: str, linking: bool) -> dict[str, Listing]:
    """`linking`: the file has a column for cross-sells, so a blank cell means none."""
    listings = {}
    rows = facts["id", "handle", "sku", "title", "linked"].fill_null("").rows()
    for id_, handle, sku, title, linked in rows:
        entries = (entry.strip() for entry in re.split(_BETWEEN_LINKS[platform], linked))
        others = tuple(entry.replace("\\,", ",") for entry in entries if entry)
        listings[id_] = Listing(platform, handle, sku, title, others if linking else None)
    return listings
