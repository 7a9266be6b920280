"""`goeswith data`."""

from pathlib import Path
from typing import Annotated

import typer

from goeswith.cli.terminal import print_table, progress, say

app = typer.Typer()
data = typer.Typer(help="Fetch the public data sets.", no_args_is_help=True)
app.add_typer(data, name="data")


@data.command("list")
def list_datasets() -> None:
    """Show the data sets that can be fetched."""
    from goeswith.bench.datasets import known_datasets

    print_table(["name", "what it is"], ((d.name, d.about) for d in known_datasets().values()))


@data.command()
def get(
    names: Annotated[list[str], typer.Argument(help="From `goeswith data list`.")],
    out: Annotated[Path, typer.Option(help="Each gets a folder in here.")] = Path("data"),
    mirror: Annotated[
        str | None,
        typer.Option(envvar="GOESWITH_DATA_MIRROR", help="Fetch from MIRROR/host/path instead."),
    ] = None,
) -> None:
    """Download data sets from their publishers, at a pinned version."""
    from goeswith.bench.datasets import fetch, find_dataset

    for dataset in [find_dataset(name) for name in names]:
        with progress() as announce:
            folder = fetch(dataset, out, mirror, announce)
        say(f"{dataset.about}: {folder}")
        say(f"Credit: {dataset.credit}")
        say(f"Licence: {dataset.licence}")
