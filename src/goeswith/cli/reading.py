"""The options of every command that reads orders, and the call that turns them into a shop."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

if TYPE_CHECKING:
    from goeswith.data import Shop

Orders = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="ORDERS...",
        help="Order exports, or folders of them: CSV, Excel, Parquet or JSON Lines.",
        show_default=False,
    ),
]
Products = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="A product export: titles, variants, costs and stock."),
]
Bundles = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Bundles that you have: a table, or an exported study."),
]
BundleOrders = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Which customer bought which of those bundles.")
]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="PART=HEADER",
        help="The column that plays a part, as in order=Beleg or products.cost=EK. Repeatable.",
    ),
]
Keep = Annotated[
    list[str] | None,
    typer.Option(metavar="ID", help="A product that was wrongly taken for a fee. Repeatable."),
]
Drop = Annotated[
    list[str] | None, typer.Option(metavar="ID", help="A product to leave out. Repeatable.")
]
Dates = Annotated[
    Literal["day-first", "month-first"] | None,
    typer.Option(help="How 03/04/2025 is meant, if no other date shows it."),
]
Decimal = Annotated[
    Literal["point", "comma"] | None,
    typer.Option(help="The decimal mark, if no number shows it."),
]
Encoding = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="For text that is not UTF-8, UTF-16 or Windows-1252."),
]
BasketLines = Annotated[
    bool, typer.Option("--basket-lines", help="Each line is a basket, and there is no header.")
]


def read_shop(
    orders: Orders = None,
    products: Products = None,
    bundles: Bundles = None,
    bundle_orders: BundleOrders = None,
    *,
    columns: Columns = None,
    keep: Keep = None,
    drop: Drop = None,
    dates: Dates = None,
    decimal: Decimal = None,
    encoding: Encoding = None,
    basket_lines: BasketLines = False,
) -> "Shop":
    """A command declares its parameters with these names and types, and passes them on."""
    from goeswith.data import InputError
    from goeswith.ingest import read

    chosen = {}
    for choice in columns or ():
        part, equals, header = choice.partition("=")
        if not equals:
            raise InputError(f"--column takes PART=HEADER, as in order=Beleg, not {choice!r}.")
        chosen[part.strip().lower()] = header.strip()
    return read(
        orders or None,
        products,
        bundles,
        bundle_orders,
        columns=chosen,
        keep=keep or (),
        drop=drop or (),
        dates=dates,
        decimal=decimal,
        encoding=encoding,
        basket_lines=basket_lines,
    )
