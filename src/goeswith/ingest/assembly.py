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

_WEEK, _WEEKS_COUNTED, _PRICE_HALF_LIFE = 7 * DAY, 52, 30 * DAY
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
    absorbed = pl.col("id").is_in(list(products.aliases) if len(earlier) else ())
    old = facts_of(earlier)["id", *_DESCRIBED].filter(~absorbed)
    table = _merged(pl.concat([filed, sold, old, ids.to_frame("id")], how="diagonal"))
    if newest := successors(table["id", "title"], sales, products, set(earlier.ids)):
        table = table.sort(~pl.col("filed").fill_null(False), pl.col("id").is_in(list(newest)))
        table, ids = _merged(table.with_columns(pl.col("id").replace(newest))), ids.replace(newest)
    table = table.filter(pl.col("id").is_in(ids.implode())).sort("id")
    table = table.with_columns(
        unescaped(pl.col(name).str.replace_all("  +", " ")) for name in _DESCRIBED
    )
    if table["title"].is_null().all() and are_names(table["id"]):
        table = table.with_columns(title="id")
    prices, numbers = table["price"].to_numpy().copy(), np.empty(0, np.int32)
    if sales:
        product = sales.items["product"].replace(newest).fill_null("")
        numbers = table["id"].search_sorted(product).to_numpy().astype(np.int32)[sales.item]
        prices = np.where(np.isnan(prices), _usual_prices(sales, numbers, len(table)), prices)

    title_of = dict(zip(table["id"].to_list(), table["title"].to_list(), strict=True))
    variants = {id_: group for id_, group in products.variants.items() if id_ in title_of}
    as_variants, once = set(chain(*variants.values())), {*newest, *earlier.ids, *earlier.former}
    others = {
        name: heir
        for name, id_ in {**earlier.former, **products.aliases, **newest}.items()
        if (heir := newest.get(id_, id_)) in title_of
        and (name != title_of[heir] or name in once)
        and name not in title_of
        and name not in as_variants
    }
    others = dict(sorted(others.items()))
    listings = {
        heir: replace(one, sku=heir) if one.sku in newest else one
        for id_, one in products.listings.items()
        if (heir := newest.get(id_, id_)) in title_of
    }
    choices = {newest.get(id_, id_): values for id_, values in products.options.items()}
    tags = dict(table["id", "tags"].drop_nulls().iter_rows())
    catalogue = Catalogue.of(
        list(title_of),
        variants,
        **{field: table[name].fill_null("").to_list() for name, field in FIELDS.items()},
        tags=[tags.get(id_, ()) for id_ in title_of],
        options=[choices.get(id_, {}) for id_ in title_of],
        prices=prices,
        list_prices=table["price"].to_numpy().copy(),
        costs=table["cost"].to_numpy().copy(),
        stock=table["stock"].to_numpy().copy(),
        listed=table["listed"].fill_null(True).to_numpy().copy(),
        filed=table["filed"].fill_null(False).to_numpy().copy(),
        keys={name: id_ for name, id_ in others.items() if name != title_of[id_]},
        former={name: id_ for name, id_ in others.items() if name in once},
        listings=listings,
        currency=(sales.currency if sales else "") or products.currency,
    )
    if len(earlier):
        catalogue = catalogue.restocked(
            {k: n for k, n in products.stock.items() if k in catalogue.ids}
        )
    return catalogue, numbers


def _merged(rows: pl.DataFrame) -> pl.DataFrame:
    """For each id, the first that is known of each fact."""
    known = [column.name for column in rows if column.count() and column.name != "id"]
    merged = rows.group_by("id").agg(pl.col(known).first(ignore_nulls=True))
    return pl.concat([rows.clear(), merged], how="diagonal")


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
    """The price that was paid for longest. Each week has one vote, so a busy sale has no more."""
    weights = np.ones(len(numbers), np.float32)
    if sales.times is not None:
        week = np.minimum((sales.times[-1] - sales.times) // _WEEK, _WEEKS_COUNTED)
        recency = np.exp2(-week * _WEEK / _PRICE_HALF_LIFE).astype(np.float32)
        cell = numbers * np.int32(_WEEKS_COUNTED + 1) + week.astype(np.int32)[sales.order]
        weights = recency[sales.order] / np.bincount(cell).astype(np.float32)[cell]
    usual = commonest(numbers, sales.price, products, weights)
    return np.where(usual > 0, usual.round(4), np.nan)
