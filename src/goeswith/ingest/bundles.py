"""Bundles that a shop supplies, the orders they were labelled in, and who bought them."""

from collections import defaultdict
from collections.abc import Sequence

import polars as pl

from goeswith.data import (
    Bundle,
    BundleOrders,
    Indices,
    InputError,
    Orders,
    Session,
    Vocabulary,
    row_of,
)
from goeswith.ingest.column import Column
from goeswith.ingest.dates import NO_TIME, parse_times
from goeswith.ingest.gather import Rows
from goeswith.ingest.options import Options
from goeswith.ingest.plain import read_parts
from goeswith.ingest.tables import Source
from goeswith.ingest.words.headers import BUNDLE_ORDERS, BUNDLES


def read_members(source: Source, options: Options) -> pl.DataFrame:
    """A row for each `item` of each `bundle`, with its `name`, `intent` and `order`."""
    rows = read_parts(source, BUNDLES, ("bundle", "item"), options, "bundles")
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
    products: Vocabulary,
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
        items = {id_: products.texts(row_of(orders.baskets, row)) for id_, row in rows}
    sessions = []
    for order in dict.fromkeys([*held, *items]):
        bundled = (item for number in held[order] for item in bundles[number].items)
        known = products.numbers(
            id_ for id_ in (*items.get(order, ()), *bundled) if id_ in products
        )
        sessions.append(Session(tuple(sorted(set(known.tolist()))), tuple(held[order])))
    return sessions


def read_purchases(source: Source, options: Options) -> Rows:
    """The rows that name both a customer and a bundle."""
    rows = read_parts(source, BUNDLE_ORDERS, ("customer", "bundle"), options, "bundle_orders")
    whole = rows["customer"].filled & rows["bundle"].filled
    columns = {part: rows[part].take(whole) for part in BUNDLE_ORDERS}
    return Rows(columns, [int(whole.sum())])


def build_bundle_orders(
    rows: Rows, buyers: Indices, bundles: Sequence[Bundle], options: Options
) -> BundleOrders:
    numbers = {bundle.id: number for number, bundle in enumerate(bundles)}
    named = rows["bundle"].texts()
    bought = named.replace_strict(numbers, default=None, return_dtype=pl.Int32)
    if bought.has_nulls():
        unknown = named.filter(bought.is_null())[0]
        raise InputError(f"The bundle orders name the bundle {unknown!r}, which the bundles lack.")
    times = parse_times(rows["time"], Column.blank(len(rows)), options.dates)
    dated = len(times) > 0 and (times != NO_TIME).all()
    return BundleOrders(
        buyers, bought.to_numpy(writable=True), times.astype("datetime64[s]") if dated else None
    )
