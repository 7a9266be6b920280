"""Review from the command line: list, approve, reject, reopen, stock and types."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from goeswith.cli import reading
from goeswith.cli.ask import AsJson, Folder
from goeswith.cli.terminal import note, print_json, print_table, say

if TYPE_CHECKING:
    from goeswith.policy import Entry, Status
    from goeswith.review import Review

app = typer.Typer()

Bundles = Annotated[
    list[str], typer.Argument(metavar="BUNDLE...", help="Ids or names, as `list` shows them.")
]


@app.command("list")
def list_bundles(
    folder: Folder,
    status: Annotated[
        Literal["proposed", "approved", "rejected"] | None, typer.Option(help="Only these.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show a result's bundles and ideas, with what was decided about each."""
    from goeswith.review import Review

    review = Review.open(folder)
    entries = review.bundles(status) if status else review.bundles()
    currency = review.model.shop.catalogue.currency
    if as_json:
        print_json({"bundles": [entry.to_json() for entry in entries]})
    elif entries:
        rows = [
            (
                entry.id,
                _standing(entry),
                entry.name,
                entry.evidence.orders,
                entry.offer(currency),
                entry.contents,
            )
            for entry in entries
        ]
        print_table(["Id", "Status", "Name", "Orders", "Price", "Products"], rows)
    else:
        say(f"There are no {status} bundles." if status else "There are no bundles.")


@app.command()
def approve(folder: Folder, bundles: Bundles) -> None:
    """Approve bundles, so that they are exported and kept by later runs."""
    _decide(folder, bundles, "approved")


@app.command()
def reject(folder: Folder, bundles: Bundles) -> None:
    """Reject bundles, so that they are never offered or proposed again."""
    _decide(folder, bundles, "rejected")


@app.command()
def reopen(folder: Folder, bundles: Bundles) -> None:
    """Take back an approval or a rejection."""
    _decide(folder, bundles, "proposed")


@app.command()
@reading.with_options
def stock(
    read: reading.Read,
    folder: Folder,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A product export, or columns item and stock.")
    ],
) -> None:
    """Update products' stock without refitting. What has none is no longer suggested."""
    from goeswith.bundler import load
    from goeswith.data import UnknownIdError
    from goeswith.review import restock
    from goeswith.review.settings import stock_in

    model = load(folder)
    units = stock_in(file, model, read.keywords)
    unknown = restock(model, units)
    if unknown:
        note(str(UnknownIdError("product", unknown)))
    say(f"Updated the stock of {len(units) - len(unknown):,} of the file's {len(units):,} ids.")


@app.command()
def types(
    folder: Folder,
    corrections: Annotated[
        Path | None,
        typer.Option("--set", metavar="FILE", help="Corrections, in the columns item and type."),
    ] = None,
) -> None:
    """Print each product's type as CSV, after taking any corrections."""
    from goeswith.review import Review, correct_types
    from goeswith.review.product_types import moves_in
    from goeswith.web.sheets import csv_text

    review = Review.open(folder)
    if corrections:
        correct_types(review.run, moves := moves_in(corrections, review.model))
        note(f"Corrected {len(moves):,}. `goeswith discover --out {folder}` makes the list again.")
        review = review.refreshed()
    catalogue, known = review.model.shop.catalogue, review.model.signals.types
    rows = [
        (
            id_,
            catalogue.titles[item],
            known.label(item),
            known.source(item) if known.label(item) else "",
        )
        for item, id_ in enumerate(catalogue.ids)
    ]
    sys.stdout.buffer.write(csv_text(["item", "title", "type", "source"], rows).encode())


def ids_of(review: "Review", given: list[str]) -> list[str]:
    """Bundles may be given by id or by name."""
    from goeswith.data import InputError

    entries, ids = review.bundles(), []
    for text in given:
        named = [entry.id for entry in entries if entry.name.casefold() == text.casefold()]
        if len(named) > 1:
            raise InputError(f"Several bundles are called {text!r}: say {' or '.join(named)}.")
        ids.append(named[0] if named and text not in review else text)
    return ids


def _decide(folder: Path, given: list[str], status: "Status") -> None:
    from goeswith.review import Review, edit

    review = Review.open(folder)
    ids = ids_of(review, given)
    edit(review.run, ids, {"status": status})
    for id_ in dict.fromkeys(ids):
        say(f"{status.capitalize()}: {review[id_].name} ({id_})")


def _standing(entry: "Entry") -> str:
    stale = "check its price" * entry.price_stale
    return ", ".join(filter(None, [entry.status, "idea" * entry.idea, entry.change, stale]))
