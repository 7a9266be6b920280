"""The options of every command that reads orders, and the call that turns them into a shop."""

from collections.abc import Callable
from functools import partial, wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

if TYPE_CHECKING:
    from goeswith.data import Shop

Read = Callable[..., "Shop"]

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


def _read_shop(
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


def with_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the reading options. Its first parameter gets a reader that applies them."""
    parameters = signature(_read_shop).parameters.values()
    options = [option for option in parameters if option.kind is Parameter.KEYWORD_ONLY]
    shown = [*list(signature(command).parameters.values())[1:], *options]

    @wraps(command)
    def run(**given: Any) -> None:
        read = partial(_read_shop, **{option.name: given.pop(option.name) for option in options})
        command(read, **given)

    # Typer builds its options from these two.
    run.__signature__ = signature(command).replace(parameters=shown)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in shown}
    return run
