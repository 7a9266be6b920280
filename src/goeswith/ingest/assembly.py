"""The catalogue and the matrix of orders, from cleaned sales and products."""

from dataclasses import replace
from itertools import chain

import numpy as np
import polars as pl
from scipy import sparse

from goeswith.data import GUEST, Catalogue, Customers, Floats, Indices, InputError, Orders
from goeswith.ingest.column import Column, commonest
from goeswith.ingest.dates import DAY
from goeswith.ingest.earlier import FIELDS, facts_of
from goeswith.ingest.fees import are_fees
from goeswith.ingest.options import Options
from goeswith.ingest.products import Products
from goeswith.ingest.sales import Sales
from goeswith.ingest.succession import successors
from goeswith.ingest.traits import are_names, unescaped

_PRICE_HALF_LIFE = 30 * DAY
_DESCRIBED = ("title", "category", "type", "vendor")  # what orders may say too


def build_catalogue(
    sales: Sales | None,
    products: Products,
    bundled: pl.Series,
    earlier: Catalogue,
    options: Options,
) -> tuple[Catalogue, Indices]:
    """Products in the order of their ids, and the number of the product on each line of `sales`."""
    sold = products.facts["id", *_DESCRIBED].clear()
    if sales:
        used = np.bincount(sales.item, minlength=len(sales.items)) > 0
        sold = sales.items.filter(used).select(*_DESCRIBED, id="product")
    unsold = products.facts.join(sold, on="id", how="anti")
    fee = pl.col("fee").fill_null(False) | pl.Series(are_fees(unsold))
    fee |= pl.col("id").is_in(sales.not_products if sales else ())
    unsold = unsold.filter((options.names("keep") | ~fee) & ~options.names("drop"))
    ids = pl.concat([sold["id"], unsold["id"], products.product_ids(bundled)]).unique()
    if ids.is_empty():
        raise InputError("The products file has no products once fees and gift cards are dropped.")
    filed = products.facts.filter(pl.col("id").is_in(ids.implode())).with_columns(filed=True)
    old = facts_of(earlier)["id", *_DESCRIBED]
    known = pl.concat([filed, sold, old, ids.to_frame("id")], how="diagonal")

    titles = known.group_by("id").agg(pl.col("title").first(ignore_nulls=True))
    absorbed = [id_ for id_ in earlier.ids if products.aliases.get(id_, id_) != id_]
    titles = titles.filter(~pl.col("id").is_in(absorbed))
    newest = successors(titles, sales, products, set(earlier.ids))
    table = (
        known.with_columns(pl.col("id").replace(newest))
        .filter(pl.col("id").is_in(ids.replace(newest).implode()))
        .group_by("id")
        .agg(pl.all().first(ignore_nulls=True))
        .sort("id")
        .with_columns(unescaped(pl.col(name)).str.replace_all(r"\s+", " ") for name in _DESCRIBED)
    )
    if table["title"].is_null().all() and are_names(table["id"]):
        table = table.with_columns(title="id")
    prices, numbers = table["price"].to_numpy(writable=True), np.empty(0, np.int32)
    if sales:
        product = sales.items["product"].replace(newest).fill_null("")
        numbers = table["id"].search_sorted(product).to_numpy().astype(np.int32)[sales.item]
        prices = np.where(np.isnan(prices), _usual_prices(sales, numbers, len(table)), prices)

    title_of = dict(table["id", "title"].iter_rows())
    present = {id_: newest.get(id_, id_) for id_ in (*title_of, *newest)}
    present = {id_: heir for id_, heir in present.items() if heir in title_of}
    variants = {id_: group for id_, group in products.variants.items() if id_ in title_of}
    as_variants = set(chain(*variants.values()))
    other_ids = {
        name: present[id_]
        for name, id_ in {**earlier.former, **products.aliases, **newest}.items()
        if id_ in present and name not in title_of and name not in as_variants
    }
    once = {*newest, *earlier.ids, *earlier.former}
    listings = {
        present[id_]: replace(one, sku=present[id_]) if one.sku in newest else one
        for id_, one in products.listings.items()
        if id_ in present
    }
    choices = {present.get(id_): values for id_, values in products.options.items()}
    catalogue = Catalogue.of(
        list(title_of),
        variants,
        **{field: table[name].fill_null("").to_list() for name, field in FIELDS.items()},
        tags=[tags or () for tags in table["tags"].to_list()],
        options=[choices.get(id_, {}) for id_ in title_of],
        prices=prices,
        list_prices=table["price"].to_numpy(writable=True),
        costs=table["cost"].to_numpy(writable=True),
        stock=table["stock"].to_numpy(writable=True),
        listed=table["listed"].fill_null(True).to_numpy(writable=True),
        filed=table["filed"].fill_null(False).to_numpy(writable=True),
        keys={name: id_ for name, id_ in sorted(other_ids.items()) if name != title_of[id_]},
        former={name: id_ for name, id_ in sorted(other_ids.items()) if name in once},
        listings=listings,
        currency=(sales.currency if sales else "") or products.currency,
    )
    if len(earlier):
        catalogue = catalogue.restocked(
            {k: n for k, n in products.stock.items() if k in catalogue.ids}
        )
    return catalogue, numbers


def build_orders(sales: Sales, numbers: Indices, products: int, buyers: Indices) -> Orders:
    # As one complex number, the revenue and units of repeated lines are summed in one pass.
    amounts = np.empty(len(numbers), np.complex64)
    amounts.real, amounts.imag = sales.revenue, sales.quantity
    lines = sparse.csr_array((amounts, (sales.order, numbers)), (len(buyers), products))
    revenue, units = lines.data.real, lines.data.imag
    ones = np.ones(lines.nnz, np.float32)
    return Orders(
        baskets=sparse.csr_array((ones, lines.indices, lines.indptr), lines.shape),
        customers=buyers,
        times=None if sales.times is None else sales.times.astype("datetime64[s]"),
        revenue=None if np.isnan(revenue).all() else np.nan_to_num(revenue),
        quantities=None if np.isnan(units).any() else units.copy(),
        places=sales.places,
        ids=None if sales.ids is None else sales.ids.texts().to_list(),
    )


def number_customers(known: Customers, ids: Column) -> tuple[Customers, Indices]:
    """They join in order of first purchase, which gives nothing away. Also each row's number."""
    codes = pl.Series(ids.codes).unique(maintain_order=True).to_numpy()
    codes = codes[codes > 0]
    number = np.full(len(ids.values), GUEST, np.int32)
    known, number[codes] = known.joined_by(ids.values.gather(codes).to_list())
    return known, number[ids.codes]


def _usual_prices(sales: Sales, numbers: Indices, products: int) -> Floats:
    """The price most often paid, with recent orders counting most."""
    weights = np.ones(len(sales.customers), np.float32)
    if sales.times is not None:
        age = (sales.times[-1] - sales.times) / _PRICE_HALF_LIFE
        weights = np.exp2(-np.minimum(age, 120)).astype(np.float32)
    usual = commonest(numbers, sales.price, products, weights[sales.order])
    return np.where(usual > 0, usual.round(4), np.nan)
