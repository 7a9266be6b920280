"""`goeswith inspect`: what was understood of an export."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Annotated

import typer

from goeswith.cli import reading
from goeswith.cli.terminal import note, print_json, print_table, say

if TYPE_CHECKING:
    from goeswith.data import Shop

app = typer.Typer()

_FILES_NAMED = 5


@app.command()
@reading.with_options
def inspect(
    read: reading.Read,
    orders: reading.Orders = None,
    baskets: Annotated[
        bool, typer.Option("--baskets", help="Print each order and its items, as JSON Lines.")
    ] = False,
    products: reading.Products = None,
    bundles: reading.Bundles = None,
    bundle_orders: reading.BundleOrders = None,
) -> None:
    """Show how an export is understood, and where every row goes."""
    read = partial(read, orders, products, bundles, bundle_orders)
    if not baskets:
        _print_summary(read())
        return
    shop = _read_for_baskets(partial(read, one_offs=True))
    for number, items in enumerate(_baskets(shop)):
        print_json(
            {
                "order": shop.orders.ids[number] if shop.orders.ids else str(number + 1),
                "items": items,
            }
        )
    account = shop.reading
    note(f"{account.rows_read:,} rows read, {account.rows_kept:,} kept.")
    for dropped in account.dropped:
        note(f"{dropped.rows:,} dropped: {dropped.reason}.")
    for sentence in account.notes:
        note(sentence)


def _read_for_baskets(read: reading.Read) -> "Shop":
    """Dates that could be read either way do not matter if the baskets come out the same."""
    from goeswith.ingest import AmbiguousDatesError

    try:
        return read()
    except AmbiguousDatesError:
        day_first, month_first = read(dates="day-first"), read(dates="month-first")
        if Counter(_baskets(day_first)) != Counter(_baskets(month_first)):
            raise
        note("The dates may have the day or the month first; the baskets are the same either way.")
        return day_first


def _baskets(shop: "Shop") -> Iterator[tuple[str, ...]]:
    matrix = shop.orders.baskets
    for start, stop in pairwise(matrix.indptr.tolist()):
        yield shop.catalogue.ids.texts(matrix.indices[start:stop].tolist())


def _print_summary(shop: "Shop") -> None:
    account = shop.reading
    more = len(account.files) - _FILES_NAMED
    facts = {
        "Files": ", ".join(account.files[:_FILES_NAMED])
        + (f" and {more:,} more" if more > 0 else ""),
        "Layout": account.layout,
        **_counts(shop),
    }
    for name, fact in facts.items():
        say(f"{name + ':':<11}{fact}")
    if account.columns:
        say()
        print_table(("Part", "Column"), account.columns.items())
    say()
    dropped = account.rows_read - account.rows_kept
    say(f"{account.rows_read:,} rows read = {account.rows_kept:,} kept + {dropped:,} dropped")
    if account.dropped:
        say()
        print_table(
            ("Rows", "Dropped as", "Examples"),
            ((f"{one.rows:,}", one.reason, "; ".join(one.examples)) for one in account.dropped),
        )
    say()
    for sentence in account.notes:
        say(sentence)
    say("To correct this: --keep ID, --drop ID or --column PART=HEADER.")


def _counts(shop: "Shop") -> dict[str, str]:
    orders, catalogue = shop.orders, shop.catalogue
    counts = {"Orders": f"{len(orders):,}", "Products": f"{len(catalogue):,}"}
    if len(orders):
        counts["Orders"] += f", {(orders.sizes > 1).sum():,} of them with several products"
    if catalogue.variants:
        counts["Products"] += f", {len(catalogue.variants):,} of them with variants"
    if len(shop.customers):
        guests = (orders.customers < 0).sum()
        counts["Customers"] = f"{len(shop.customers):,}; orders without one: {guests:,}"
    if orders.times is not None:
        counts["Dates"] = " to ".join(orders.times[[0, -1]].astype("datetime64[D]").astype(str))
    if shop.bundles:
        counts["Bundles"] = f"{len(shop.bundles):,}"
    return counts
