"""Making a study."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from goeswith.cli import reading
from goeswith.cli.annotate.options import task_settings, time_filter
from goeswith.cli.groups import with_group
from goeswith.cli.terminal import note, say

app = typer.Typer()


def _day(text: str) -> typer.models.OptionInfo:
    return typer.Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help=text)


@app.command()
@reading.with_options
@with_group(task_settings)
@with_group(time_filter)
def new(
    times: dict[str, Any],
    tasks: dict[str, Any],
    read: reading.Read,
    out: Annotated[Path, typer.Option(metavar="STUDY", help="A new folder for the study.")],
    orders: reading.Orders = None,
    products: reading.Products = None,
    judge: Annotated[
        Path | None,
        typer.Option(help="Instead of orders, a result folder or bundles.json to have judged."),
    ] = None,
    images: Annotated[
        Path | None, typer.Option(help="Where local images are, if not beside the products file.")
    ] = None,
    by: Annotated[
        Literal["order", "customer-day"], typer.Option(help="What a session is.")
    ] = "order",
    since: Annotated[datetime | None, _day("The first day of orders to use.")] = None,
    until: Annotated[datetime | None, _day("The last day of orders to use.")] = None,
    sessions: Annotated[int, typer.Option(min=1, help="How many to draw in all.")] = 2000,
    first_batch: Annotated[int, typer.Option(min=1, help="How many to offer now.")] = 300,
    honeypots: Annotated[
        int | None,
        typer.Option(min=0, help="Extra sessions for you to label (90, fewer in a small shop)."),
    ] = None,
    staff: Annotated[
        bool, typer.Option("--staff", help="For your own staff: no profile, shorter times.")
    ] = False,
    seed: Annotated[int, typer.Option(min=0, help="For the draw.")] = 0,
) -> None:
    """Draw sessions from orders into a new study."""
    from goeswith.annotation.creation import Sample, create_study
    from goeswith.annotation.judging import create_judging
    from goeswith.annotation.pairs import UNSTEERABLE, can_steer
    from goeswith.annotation.progress import progress
    from goeswith.annotation.settings import Settings
    from goeswith.annotation.study import Study
    from goeswith.annotation.summary import untitled_line
    from goeswith.data import InputError

    if bool(orders) == bool(judge):
        raise InputError("Give either order exports to label, or --judge with bundles to judge.")
    kind = "judge" if judge else "label"
    settings = Settings.new(kind=kind, staff=staff, seed=seed, **times, **tasks)
    shop = None
    if source := products or (orders[0] if orders else None):
        images = images or source.parent
        shop = read(orders, products)
        for text in shop.reading.notes:
            note(text)
    if judge:
        catalogue = shop.catalogue if shop else None
        left_out = create_judging(out, judge, honeypots, settings, catalogue, images)
    else:
        assert shop
        sample = Sample(
            by=by,
            since=since and since.date(),
            until=until and until.date(),
            sessions=sessions,
            first_batch=first_batch,
            honeypots=honeypots,
        )
        left_out = create_study(out, shop, sample, settings, images)
    if left_out:
        note(
            f"Images left out: {left_out:,}. A local one must be a picture inside --images FOLDER."
        )
    with Study(out) as study:
        now = progress(study)
        if now.waiting and not can_steer(study):
            note(UNSTEERABLE)
    if now.untitled:
        note(f"{untitled_line(now)} To give them titles, make the study with --products.")
    lengths = ", ".join(f"{count:,} of {name}" for name, count in now.by_length.items())
    say(f"Sessions on offer: {now.sessions:,} ({lengths} products).")
    say(f"Kept for later batches: {now.waiting:,}. Honeypots: {now.honeypots}.")
    say(f"Next: goeswith annotate serve {out}")
