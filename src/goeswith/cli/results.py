"""After the launch: launch and results."""

from datetime import date
from typing import TYPE_CHECKING, Annotated

import typer

from goeswith.cli.ask import AsJson, Folder
from goeswith.cli.review import Bundles, ids_of
from goeswith.cli.terminal import print_json, say

if TYPE_CHECKING:
    from goeswith.results import Outcome

app = typer.Typer()


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise typer.BadParameter(f"{text!r} is not a day such as 2025-03-31.") from None


@app.command()
def launch(
    folder: Folder,
    bundles: Bundles,
    on: Annotated[
        date | None,
        typer.Option(
            metavar="DATE",
            parser=_day,
            help="The first day on sale, as 2025-03-31. By default today, unless one is recorded.",
        ),
    ] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Forget these launches.")] = False,
) -> None:
    """Record that you put bundles on sale by hand, so that `results` can follow them."""
    from goeswith import review
    from goeswith.web.pages import day

    opened = review.Review.open(folder)
    ids = ids_of(opened, bundles)
    if undo:
        review.undo_launch(opened.run, ids)
        for id_ in dict.fromkeys(ids):
            say(f"Not launched: {opened[id_].name} ({id_})")
        return
    for one in review.launch(opened.run, ids, on):
        say(f"On sale from {day(one.day.isoformat())}: {one.entry.name} ({one.entry.id})")


@app.command()
def results(folder: Folder, as_json: AsJson = False) -> None:
    """Say whether each launched bundle sells more, and what to do next."""
    from goeswith.results import outcomes
    from goeswith.review import Review

    model = Review.open(folder).model
    found = outcomes(model)
    if as_json:
        print_json({"bundles": [outcome.to_json() for outcome in found]})
    elif not found:
        say("No launch is recorded. `goeswith publish` records one, and so does `goeswith launch`.")
    else:
        for outcome in found:
            _print(outcome, model.shop.catalogue.currency)


def _print(outcome: "Outcome", currency: str) -> None:
    from goeswith.results.wording import figures
    from goeswith.web.pages import day

    entry, launched = outcome.entry, day(outcome.launch.day.isoformat())
    say(f"{entry.name} ({entry.id}), launched {launched}: {outcome.verdict}")
    for line in (outcome.summary, *figures(outcome, currency), *outcome.notes):
        say(f"  {line}")
    say(f"  Next: {outcome.advice}")
    say()
