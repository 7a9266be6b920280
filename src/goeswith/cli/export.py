"""`goeswith export`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from goeswith.cli.ask import Folder
from goeswith.cli.terminal import note

app = typer.Typer()


@app.command()
def export(
    folder: Folder,
    to: Annotated[
        str,
        typer.Option(
            metavar="TARGET",
            help="shopify, shopify-complementary, woocommerce, woocommerce-premium, "
            "woocommerce-extension, woocommerce-cross-sells, sheet, csv, xlsx or json.",
        ),
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write here, not to standard output.")
    ] = None,
) -> None:
    """Write the approved bundles, or links between products, as a file to import or print."""
    from goeswith import export as exports
    from goeswith.review import Review
    from goeswith.store import replacing

    if to == "xlsx" and out is None and sys.stdout.isatty():
        raise typer.BadParameter("a workbook can't be shown here: name a file with --out.")
    result = exports.write(to.lower(), exports.Outgoing.of(Review.open(folder)))
    if out is None:
        sys.stdout.buffer.write(result.content)
        sys.stdout.buffer.flush()
    else:
        path = out / result.file_name if out.is_dir() else out
        refuse_own_file(path, folder)
        with replacing(path) as file:
            file.write(result.content)
        note(f"Wrote {path}.")
    for sentence in result.notes:
        note(sentence)


def refuse_own_file(path: Path, folder: Path) -> None:
    """Nothing is written over a part of this result, or of any other."""
    from goeswith import report, store
    from goeswith.data import InputError

    for result in {folder, *filter(store.holds_result, path.resolve().parents[:2])}:
        if report.is_part_of_result(path, result):
            raise InputError(f"{path} is part of the result in {result}: name another file.")
