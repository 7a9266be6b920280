"""`read`: whatever a shop has, as one `Shop`."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import polars as pl

from goeswith.data import Catalogue, Customers, InputError, Orders, Shop
from goeswith.data.offers import BundleSales, Offer
from goeswith.ingest import assembly
from goeswith.ingest import bundles as supplied
from goeswith.ingest import earlier as previous
from goeswith.ingest.bundlerec import bundlerec_tables, is_bundlerec
from goeswith.ingest.choosing import order_plans, product_plans
from goeswith.ingest.gather import gather
from goeswith.ingest.offers import has_unread_sales, unlisted, with_parts
from goeswith.ingest.options import DateOrder, DecimalMark, Options
from goeswith.ingest.products import Products, read_products
from goeswith.ingest.sales import Sales, read_sales
from goeswith.ingest.tables import Source

_NO_SHOP = Shop(catalogue=Catalogue.of([]), orders=Orders.of([], 0))


def read(
    orders: Source = None,
    products: Source = None,
    bundles: Source = None,
    bundle_orders: Source = None,
    *,
    columns: Mapping[str, str] | None = None,
    keep: Iterable[str] = (),
    drop: Iterable[str] = (),
    dates: DateOrder | None = None,
    decimal: DecimalMark | None = None,
    encoding: str | None = None,
    basket_lines: bool = False,
    one_offs: bool = False,
    earlier: Shop | None = None,
    offers: Sequence[Offer] = (),
) -> Shop:
    """Read a shop. Each table is a file, a folder, a pandas or polars frame, or a list of those.

    Any one of `orders` and `products` is enough. `Shop.reading` says what was understood and where
    every row went. Raises `InputError`, with one sentence, for a table that cannot be used.

    columns: the header of a part that is not recognised, as in {"order": "Beleg",
        "products.cost": "EK"}. An empty header means that no column plays the part.
    keep, drop: ids or titles of products that were wrongly taken, or not taken, for fees.
    dates, decimal: how 03/04/2025 and 1,250 are meant, where no other cell shows it.
    encoding: for text that is not UTF-8, UTF-16 or Windows-1252.
    basket_lines: each line is a basket, and there is no header.
    one_offs: keep lines that have no SKU and sold once, although they may name a customer.
    earlier: the shop of the previous run, from which every table that is not given is kept.
    offers: a result's bundles, whose lines count as sales of them and of their parts.
    """
    options = Options(dict(columns or {}), keep, drop, dates, decimal, encoding, basket_lines)
    options.one_offs, options.remembered = one_offs, earlier is not None
    options.offers = offers
    orders = orders[0] if isinstance(orders, list | tuple) and len(orders) == 1 else orders
    study = next((Path(source) for source in (bundles, orders) if _is_study(source)), None)
    tables = bundlerec_tables(study) if study else {}
    if _is_study(orders) or (study and orders is None and products is None):
        orders = tables["orders"] if len(tables["orders"]) else None
        products = tables["products"] if products is None else products
        if bundles is None or _is_study(bundles):
            bundles = study
            bundle_orders = tables["bundle_orders"] if bundle_orders is None else bundle_orders
    labelled = tables["orders"] if _is_study(bundles) else None
    bundles = tables["bundles"] if _is_study(bundles) else bundles
    if (
        earlier
        and not options.drop
        and all(t is None for t in (orders, products, bundles, bundle_orders))
        and not has_unread_sales(earlier, offers)
    ):
        return earlier
    if orders is None and products is None and earlier is None:
        raise InputError("There is nothing to read: give an order export or a products file.")

    sales, listed, earlier = _sales_and_products(orders, products, earlier or _NO_SHOP, options)
    if bundle_orders is not None and bundles is None and not earlier.bundles:
        raise InputError("Bundle orders need the bundles that they name.")
    if bundles is None:
        members, labelled = previous.kept_bundles(earlier)
    else:
        members = supplied.read_members(bundles, options)
    catalogue, numbers = assembly.build_catalogue(
        sales, listed, members["item"].unique(), earlier.catalogue, options
    )
    ids = catalogue.ids
    items = pl.Series(ids.texts(ids.numbers(listed.product_ids(members["item"]))), dtype=pl.String)
    offered = supplied.build_bundles(members := members.with_columns(item=items))

    # Customers are known only by their hashes, so whatever is kept needs the earlier key.
    keeps_buyers = orders is None or (bundle_orders is None and len(earlier.bundle_orders))
    customers = (
        earlier.customers if keeps_buyers and len(earlier.customers) else Customers.from_ids()
    )
    history = Orders.of([], len(catalogue))
    if sales:
        customers, buyers = assembly.number_customers(customers, sales.customers)
        buyers = earlier.orders.customers if orders is None else buyers
        history = assembly.build_orders(sales, numbers, len(catalogue), buyers)
    if bundle_orders is None:
        bought = supplied.kept_purchases(earlier, offered)
    else:
        customers, bought = supplied.read_purchases(bundle_orders, customers, offered, options)
    return Shop(
        catalogue=unlisted(catalogue, offers),
        orders=history,
        customers=customers,
        bundles=offered,
        sessions=supplied.build_sessions(members, offered, ids, history, labelled),
        bundle_orders=bought,
        bundle_sales=sales.bundles if sales else BundleSales(),
        reading=sales.reading if sales else listed.reading or earlier.reading,
    )


def _sales_and_products(
    orders: Source, products: Source, earlier: Shop, options: Options
) -> tuple[Sales | None, Products, Shop]:
    """Also the earlier shop, unless the orders show that this is another."""
    notes: list[str] = []
    plans = [] if orders is None else order_plans(orders, options, notes)
    rows, listed = gather(plans), Products()
    if products is not None:
        listed = read_products(product_plans(products, options, notes, rows), options, notes, rows)
    known = listed if earlier is _NO_SHOP else previous.kept_products(earlier.catalogue, listed)
    if orders is None:
        kept = previous.kept_sales(earlier, known, options) if len(earlier.orders) else None
        return kept and with_parts(kept, known, options), known, earlier
    sales = with_parts(read_sales(rows, plans, known, options, notes), known, options)
    if earlier is not _NO_SHOP and previous.is_another_shop(sales, earlier.catalogue):
        notes.append("These orders have none of the earlier products, so nothing earlier is kept.")
        options.offers = ()
        return read_sales(gather(plans), plans, listed, options, notes), listed, _NO_SHOP
    return sales, known, earlier


def _is_study(source: Source) -> bool:
    """Whether it is a folder in the BundleRec layout, as `goeswith annotate export` writes."""
    if not isinstance(source, str | os.PathLike):
        return False
    if not is_bundlerec(Path(source)) and Path(source, "study.sqlite").is_file():
        raise InputError(f"{source} is a study: pass what `goeswith annotate export` makes of it.")
    return is_bundlerec(Path(source))
