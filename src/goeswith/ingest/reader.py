"""`read`: whatever a shop has, as one `Shop`."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

import polars as pl

from goeswith.data import (
    BundleOrders,
    Customers,
    InputError,
    Orders,
    Reading,
    Shop,
)
from goeswith.ingest import assembly
from goeswith.ingest import bundles as supplied
from goeswith.ingest.bundlerec import bundlerec_tables, is_bundlerec
from goeswith.ingest.choosing import order_plans, product_plans
from goeswith.ingest.column import Column
from goeswith.ingest.options import DateOrder, DecimalMark, Options
from goeswith.ingest.products import Products, read_products
from goeswith.ingest.sales import read_sales
from goeswith.ingest.tables import Source
from goeswith.ingest.words.headers import BUNDLES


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
    """
    options = Options(columns or {}, _ids(keep), _ids(drop), dates, decimal, encoding, basket_lines)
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
    if orders is None and products is None:
        raise InputError("There is nothing to read: give an order export or a products file.")
    if bundle_orders is not None and bundles is None:
        raise InputError("Bundle orders need the bundles that they name.")
    return _shop(orders, products, bundles, bundle_orders, labelled, options)


def _shop(
    orders: Source,
    products: Source,
    bundles: Source,
    bundle_orders: Source,
    labelled: pl.DataFrame | None,
    options: Options,
) -> Shop:
    notes: list[str] = []
    listed, reading = _products(products, options, notes)
    sales = None
    if orders is not None:
        sales = read_sales(order_plans(orders, options, notes), listed, options, notes)
        reading = sales.reading
    members = pl.DataFrame(schema=dict.fromkeys(BUNDLES, pl.String))
    if bundles is not None:
        members = supplied.read_members(bundles, options)
    catalogue, numbers = assembly.build_catalogue(sales, listed, members["item"].unique(), options)
    if not len(catalogue):
        raise InputError("The products file has no products once fees and gift cards are dropped.")

    purchases = None if bundle_orders is None else supplied.read_purchases(bundle_orders, options)
    buying = [sales.customers if sales else Column.blank(0)]
    buying += [] if purchases is None else [purchases["customer"]]
    ids, buyers = assembly.number_customers(Column.joined(buying))
    history = Orders.of([], len(catalogue))
    if sales:
        history = assembly.build_orders(sales, numbers, len(catalogue), buyers[: len(buying[0])])
    members = members.with_columns(item=listed.product_ids(members["item"]))
    offered = supplied.build_bundles(members)
    bought = BundleOrders()
    if purchases is not None:
        bought = supplied.build_bundle_orders(purchases, buyers[len(history) :], offered, options)
    return Shop(
        catalogue=catalogue,
        orders=history,
        customers=Customers.from_ids(ids),
        bundles=offered,
        sessions=supplied.build_sessions(members, offered, catalogue.ids, history, labelled),
        bundle_orders=bought,
        reading=reading,
    )


def _ids(ids: Iterable[str]) -> tuple[str, ...]:
    return (ids,) if isinstance(ids, str) else tuple(map(str, ids))


def _is_study(source: Source) -> bool:
    """Whether it is a folder in the BundleRec layout, as `goeswith annotate export` writes."""
    if not isinstance(source, str | os.PathLike):
        return False
    if not is_bundlerec(Path(source)) and Path(source, "study.sqlite").is_file():
        raise InputError(f"{source} is a study: pass what `goeswith annotate export` makes of it.")
    return is_bundlerec(Path(source))


def _products(source: Source, options: Options, notes: list[str]) -> tuple[Products, Reading]:
    if source is None:
        return Products(), Reading()
    plans = product_plans(source, options, notes)
    products = read_products(plans, options, notes)
    return products, Reading(
        files=tuple(dict.fromkeys(plan.table.name for plan in plans)),
        layout=plans[0].layout.name,
        columns=plans[0].columns,
        rows_read=products.rows,
        notes=tuple(notes),
    )
