"""Review from the command line: list, approve, reject, reopen and stock."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from goeswith.cli.ask import AsJson, Folder
from goeswith.cli.terminal import note, print_json, print_table, say

if TYPE_CHECKING:
    from goeswith.review import Entry, Status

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
    from goeswith.web.pages import money

    review = Review.open(folder)
    entries = review.bundles(status) if status else review.bundles()
    currency = review.run.proposals.currency
    if as_json:
        print_json({"bundles": [entry.to_json() for entry in entries]})
    elif entries:
        rows = [
            (
                entry.id,
                _standing(entry),
                entry.name,
                entry.evidence.orders,
                money(entry.price.suggested, currency) if entry.price else "",
                " + ".join(product.title for product in entry.products),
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
def stock(
    folder: Folder,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A product export, or columns item and stock.")
    ],
) -> None:
    """Update products' stock without refitting. What has none is no longer suggested."""
    from goeswith.data import UnknownIdError
    from goeswith.ingest import read_stock
    from goeswith.review import Review

    units = read_stock(file)
    unknown = Review.open(folder).restock(units)
    if unknown:
        note(str(UnknownIdError("product", unknown)))
    say(f"Updated the stock of {len(units) - len(unknown):,} of the file's {len(units):,} ids.")


def _decide(folder: Path, given: list[str], status: "Status") -> None:
    from goeswith.data import InputError
    from goeswith.review import Review, edit

    review = Review.open(folder)
    entries, ids = review.bundles(), []
    for text in given:
        named = [entry.id for entry in entries if entry.name.casefold() == text.casefold()]
        if len(named) > 1:
            raise InputError(f"Several bundles are called {text!r}: say {' or '.join(named)}.")
        ids.append(named[0] if named and text not in review else text)
    edit(review.run, ids, {"status": status})
    for id_ in dict.fromkeys(ids):
        say(f"{status.capitalize()}: {review[id_].name} ({id_})")


def _standing(entry: "Entry") -> str:
    return ", ".join(filter(None, [entry.status, "idea" * entry.idea, entry.change]))
