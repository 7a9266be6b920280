"""Bundles that a shop supplies, the orders they were labelled in, and who bought them."""

from collections.abc import Callable, Sequence

import polars as pl

from goeswith.data import Bundle, BundleOrders, Indices, InputError, Session, Vocabulary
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
    items_of: Callable[[str], Sequence[int]],
    reviewed: Sequence[str] = (),
) -> list[Session]:
    """One for each order that has a bundle, and each `reviewed` one in which none was found."""
    numbers = {bundle.id: number for number, bundle in enumerate(bundles)}
    held: dict[str, list[int]] = {order: [] for order in reviewed}
    for order, bundle in members["order", "bundle"].drop_nulls().unique(maintain_order=True).rows():
        held.setdefault(order, []).append(numbers[bundle])
    sessions = []
    for order, inside in held.items():
        bundled = products.numbers(item for number in inside for item in bundles[number].items)
        sessions.append(
            Session(tuple(sorted({*items_of(order), *bundled.tolist()})), tuple(inside))
        )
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
    return BundleOrders(buyers, bought.to_numpy(), times.astype("datetime64[s]") if dated else None)
