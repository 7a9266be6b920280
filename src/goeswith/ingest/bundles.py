"""Bundles that a shop supplies, the orders they were labelled in, and who bought them."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import polars as pl

from goeswith import data
from goeswith.data import Bundle, BundleOrders, Customers, InputError, Orders, Session, Shop
from goeswith.ingest.assembly import number_customers
from goeswith.ingest.dates import NO_TIME, parse_times
from goeswith.ingest.options import Options
from goeswith.ingest.plain import read_parts
from goeswith.ingest.tables import Source
from goeswith.ingest.words.headers import BUNDLES


def read_members(source: Source, options: Options) -> pl.DataFrame:
    """A row for each `item` of each `bundle`, with its `name`, `intent` and `order`."""
    rows = read_parts(source, "bundles", ("bundle", "item"), options)
    return pl.DataFrame({part: rows[part].texts() for part in BUNDLES}).drop_nulls(
        ["bundle", "item"]
    )


def build_bundles(members: pl.DataFrame) -> list[Bundle]:
    bundles = members.group_by("bundle", maintain_order=True).agg(
        pl.col("item").unique(maintain_order=True),
        pl.col("name", "intent").first(ignore_nulls=True).fill_null(""),
    )
    return [Bundle(id_, tuple(items), name, intent) for id_, items, name, intent in bundles.rows()]


def build_sessions(
    members: pl.DataFrame,
    bundles: Sequence[Bundle],
    products: data.Vocabulary,
    orders: Orders,
    labelled: pl.DataFrame | None,
) -> list[Session]:
    """One for each order in which a bundle was labelled.

    A study lists its sessions in `labelled`, even those without a bundle. It numbers them itself,
    so they are never looked up among the shop's orders.
    """
    held: dict[str, list[int]] = defaultdict(list)
    numbers = {bundle.id: number for number, bundle in enumerate(bundles)}
    for order, bundle in members["order", "bundle"].drop_nulls().unique(maintain_order=True).rows():
        held[order].append(numbers[bundle])
    items: dict[str, Sequence[str]] = {}
    if labelled is not None:
        items = dict(labelled.group_by("order", maintain_order=True).agg("item").rows())
    elif held:
        rows = ((id_, row) for row, id_ in enumerate(orders.ids or ()) if id_ in held)
        items = {id_: products.texts(data.row_of(orders.baskets, row)) for id_, row in rows}
    sessions = []
    for order in dict.fromkeys([*held, *items]):
        bundled = (item for number in held[order] for item in bundles[number].items)
        known = products.numbers(
            id_ for id_ in (*items.get(order, ()), *bundled) if id_ in products
        )
        sessions.append(Session(tuple(sorted(set(known.tolist()))), tuple(held[order])))
    return sessions


def read_purchases(
    source: Source, customers: Customers, bundles: Sequence[Bundle], options: Options
) -> tuple[Customers, BundleOrders]:
    """From the rows that name both a customer and a bundle."""
    rows = read_parts(source, "bundle_orders", ("customer", "bundle"), options)
    whole = rows["customer"].filled & rows["bundle"].filled
    named = rows["bundle"].take(whole).texts()
    numbers = {bundle.id: number for number, bundle in enumerate(bundles)}
    bought = named.replace_strict(numbers, default=None, return_dtype=pl.Int32)
    if bought.has_nulls():
        unknown = named.filter(bought.is_null())[0]
        raise InputError(f"The bundle orders name the bundle {unknown!r}, which the bundles lack.")
    seconds = parse_times(rows["time"].take(whole), options.dates)
    times = seconds.astype("datetime64[s]") if len(named) and NO_TIME not in seconds else None
    customers, buyers = number_customers(customers, rows["customer"].take(whole))
    return customers, BundleOrders(buyers, bought.to_numpy().copy(), times)


def kept_purchases(shop: Shop, bundles: Sequence[Bundle]) -> BundleOrders:
    """The earlier purchases of those bundles that are still supplied."""
    numbers, sold = {bundle.id: n for n, bundle in enumerate(bundles)}, shop.bundle_orders
    bought = np.array([numbers.get(one.id, -1) for one in shop.bundles], np.int32)[sold.bundles]
    kept = bought >= 0
    times = None if sold.times is None else sold.times[kept]
    return BundleOrders(sold.customers[kept], bought[kept], times)
