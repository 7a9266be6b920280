"""The catalogue and the matrix of orders, from cleaned sales and products."""

from collections.abc import Iterable

import numpy as np
import polars as pl
from scipy import sparse

from goeswith.data import GUEST, Catalogue, Floats, Indices, InputError, Orders
from goeswith.ingest import limits
from goeswith.ingest.column import Column, commonest
from goeswith.ingest.dates import DAY
from goeswith.ingest.fees import are_fees
from goeswith.ingest.lines import are_names
from goeswith.ingest.options import Options
from goeswith.ingest.products import Products
from goeswith.ingest.sales import Sales
from goeswith.ingest.traits import listed

_PRICE_HALF_LIFE = 30 * DAY
_I = np.complex64(1j)
_DESCRIBED = ("title", "category", "type", "vendor")


def build_catalogue(
    sales: Sales | None, products: Products, bundled: Iterable[str], options: Options
) -> tuple[Catalogue, Indices]:
    """Products in the order of their ids, and the number of the product on each line of `sales`."""
    sold = _sold(sales, products)
    offered = products.facts
    named = [
        pl.col("id").is_in(ids) | pl.col("title").is_in(ids) for ids in (options.keep, options.drop)
    ]
    kept, dropped = (chosen.fill_null(False) for chosen in named)
    unsold = offered.filter(~pl.col("id").is_in(sold["id"].implode()))
    fee = pl.col("fee") | pl.Series(are_fees(unsold))
    ids = pl.concat(
        [
            sold["id"],
            unsold.filter((kept | ~fee) & ~dropped)["id"],
            products.product_ids(pl.Series("id", list(bundled), pl.String)),
        ]
    )
    table = (
        ids.unique()
        .sort()
        .to_frame()
        .join(offered, on="id", how="left", maintain_order="left")
        .join(sold.unique("id", keep="first"), on="id", how="left", maintain_order="left")
        .with_columns(
            pl.coalesce(name, f"{name}_right").str.replace_all(r"\s+", " ") for name in _DESCRIBED
        )
    )
    if table["title"].is_null().all() and are_names(table["id"]):
        table = table.with_columns(title="id")
    prices, numbers = table["price"].to_numpy(), np.empty(0, np.int32)
    if sales:
        number = np.zeros(len(sales.items), np.int32)
        number[sold["index"].to_numpy()] = table["id"].search_sorted(sold["id"]).to_numpy()
        numbers = number[sales.item]
        prices = np.where(np.isnan(prices), _usual_prices(sales, numbers, len(table)), prices)
    known = set(table["id"])
    catalogue = Catalogue.of(
        table["id"].to_list(),
        {id_: group for id_, group in products.variants.items() if id_ in known},
        titles=table["title"].fill_null("").to_list(),
        categories=table["category"].fill_null("").to_list(),
        types=table["type"].fill_null("").to_list(),
        vendors=table["vendor"].fill_null("").to_list(),
        tags=[tags or () for tags in table.select(listed(pl.col("tags")))["tags"].to_list()],
        options=[products.options.get(id_, {}) for id_ in table["id"]],
        descriptions=table["description"].fill_null("").to_list(),
        images=table["image"].fill_null("").to_list(),
        prices=prices.copy(),
        costs=table["cost"].to_numpy(writable=True),
        stock=table["stock"].to_numpy(writable=True),
        listed=table["listed"].fill_null(True).to_numpy(writable=True),
        listings={id_: listing for id_, listing in products.listings.items() if id_ in known},
        currency=(sales.currency if sales else "") or products.currency,
    )
    return catalogue, numbers


def build_orders(sales: Sales, numbers: Indices, products: int, buyers: Indices) -> Orders:
    shape = (len(buyers), products)
    # As one complex number, the revenue and units of repeated lines are summed in one pass.
    paid = sparse.csr_array((sales.revenue + _I * sales.quantity, (sales.order, numbers)), shape)
    if (largest := np.diff(paid.indptr).max()) > limits.ORDER_PRODUCTS:
        raise InputError(
            f"One order has {largest:,} products, and the limit is {limits.ORDER_PRODUCTS:,}: "
            "if the wrong column was taken for the order, name it with --column order=HEADER."
        )
    ones = np.ones(paid.nnz, np.float32)
    return Orders(
        baskets=sparse.csr_array((ones, paid.indices, paid.indptr), shape=shape),
        customers=buyers,
        times=None if sales.times is None else sales.times.astype("datetime64[s]"),
        revenue=None if np.isnan(paid.data.real).all() else np.nan_to_num(paid.data.real),
        quantities=paid.data.imag.copy(),
        places=sales.places,
        ids=None if sales.ids is None else sales.ids.texts().to_list(),
    )


def number_customers(customers: Column) -> tuple[list[str], Indices]:
    """Their ids in order of first purchase, which gives nothing away, and each row's number."""
    codes = pl.Series(customers.codes).unique(maintain_order=True).to_numpy()
    codes = codes[codes > 0]
    number = np.full(len(customers.values), GUEST, np.int32)
    number[codes] = np.arange(len(codes))
    return customers.values.gather(codes).to_list(), number[customers.codes]


def _sold(sales: Sales | None, products: Products) -> pl.DataFrame:
    """The items on some line, each under its product's id."""
    if sales is None:
        return products.facts["id", *_DESCRIBED].clear()
    items = sales.items.with_row_index().with_columns(id=products.product_ids(sales.items["id"]))
    used = np.zeros(len(items), bool)
    used[sales.item] = True
    return items.filter(used)


def _usual_prices(sales: Sales, numbers: Indices, products: int) -> Floats:
    """The price most often paid, with recent orders counting most."""
    weights = np.ones(len(sales.customers), np.float32)
    if sales.times is not None:
        age = (sales.times[-1] - sales.times) / _PRICE_HALF_LIFE
        weights = np.exp2(-np.minimum(age, 120)).astype(np.float32)
    usual = commonest(numbers, sales.price, products, weights[sales.order])
    return np.where(usual > 0, usual.round(4), np.nan)
