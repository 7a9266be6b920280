"""The options of every command that reads orders."""

from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeAlias

import typer

from goeswith.cli.groups import Command, with_group
from goeswith.cli.scratch import private_scratch

if TYPE_CHECKING:
    from goeswith.data import Shop

# `read`, whose `keywords` are the options that were chosen.
Read: TypeAlias = "partial[Shop]"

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
    bool | None,
    typer.Option(
        "--basket-lines/--no-basket-lines", help="Each line is a basket, and there is no header."
    ),
]


def _chosen(
    *,
    columns: Columns = None,
    keep: Keep = None,
    drop: Drop = None,
    dates: Dates = None,
    decimal: Decimal = None,
    encoding: Encoding = None,
    basket_lines: BasketLines = None,
) -> dict[str, Any]:
    """The options that were given, as `read` takes them."""
    given = {name: value for name, value in locals().items() if value not in (None, [], ())}
    if columns:
        from goeswith.ingest.options import parts_and_headers

        given["columns"] = parts_and_headers(columns)
    return given


def _read(orders: list[Path] | None, *others: Any, **options: Any) -> "Shop":
    from goeswith.ingest import read

    return read(orders or None, *others, **options)


def with_options(command: Command) -> Command:
    """Give a command the reading options. Its first parameter gets a reader that applies them."""

    @wraps(command)
    def run(chosen: dict[str, Any], **given: Any) -> None:
        with private_scratch():
            command(partial(_read, **chosen), **given)

    return with_group(_chosen)(run)
