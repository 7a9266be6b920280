"""The commands, in the order that help lists them."""

from typing import Annotated

import typer

from goeswith import __version__
from goeswith.cli import (
    annotate,
    ask,
    batch,
    bench,
    data,
    discover,
    export,
    inspect,
    publish,
    results,
    review,
    serve,
    study,
)

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"goeswith {__version__}")
        raise typer.Exit


@app.callback()
def _goeswith(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Named, explained and priced product bundles from a shop's order export."""


for _module in (
    discover,
    inspect,
    ask,
    serve,
    review,
    export,
    publish,
    results,
    batch,
    annotate,
    bench,
    study,
    data,
):
    app.add_typer(_module.app)
