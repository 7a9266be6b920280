"""`goeswith annotate`."""

from dataclasses import asdict
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from goeswith.cli.modelling import EncoderName
from goeswith.cli.terminal import note, print_json, print_table, say

app = typer.Typer()
annotate = typer.Typer(
    no_args_is_help=True, help="Run a labelling study: people mark the bundles in your orders."
)
app.add_typer(annotate, name="annotate")


class SessionBy(StrEnum):
    ORDER = "order"
    CUSTOMER_DAY = "customer-day"


def _day(text: str) -> typer.models.OptionInfo:
    return typer.Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help=text)


Folder = Annotated[Path, typer.Argument(metavar="STUDY", help="The study's folder.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Threshold = Annotated[
    float | None,
    typer.Option(help="Intents that cluster within this cosine distance are similar."),
]
Rushed = Annotated[
    float | None, typer.Option(help="A wrong answer under this is rushed (paper: 50).")
]
Reliable = Annotated[
    float | None, typer.Option(help="A reliable worker must take longer (paper: 100).")
]
LessReliable = Annotated[
    float | None, typer.Option(help="Any other worker must take longer (paper: 500).")
]
Workers = Annotated[int | None, typer.Option(help="Different workers for each session (3).")]
Idle = Annotated[float | None, typer.Option(help="Then an idle task returns to the pool (30).")]
Code = Annotated[
    str | None, typer.Option(help="One code for everybody, as Prolific gives; else one a task.")
]


@annotate.command()
def new(
    out: Annotated[Path, typer.Option(metavar="STUDY", help="A new folder for the study.")],
    orders: Annotated[list[Path] | None, typer.Argument(help="Order exports.")] = None,
    products: Annotated[Path | None, typer.Option(help="Titles, categories and images.")] = None,
    judge: Annotated[
        Path | None,
        typer.Option(help="Instead of orders, a result folder or bundles.json to have judged."),
    ] = None,
    images: Annotated[
        Path | None, typer.Option(help="Where local images are, if not beside the products file.")
    ] = None,
    by: Annotated[SessionBy, typer.Option(help="What a session is.")] = SessionBy.ORDER,
    since: Annotated[datetime | None, _day("The first day of orders to use.")] = None,
    until: Annotated[datetime | None, _day("The last day of orders to use.")] = None,
    sessions: Annotated[int, typer.Option(min=1, help="How many to draw in all.")] = 2000,
    first_batch: Annotated[int, typer.Option(min=1, help="How many to offer now.")] = 300,
    honeypots: Annotated[
        int | None, typer.Option(min=0, help="Extra sessions for you to label (up to 90).")
    ] = None,
    staff: Annotated[
        bool, typer.Option("--staff", help="For your own staff: no profile, shorter times.")
    ] = False,
    workers_per_session: Workers = None,
    rushed_seconds: Rushed = None,
    reliable_seconds: Reliable = None,
    less_reliable_seconds: LessReliable = None,
    idle_minutes: Idle = None,
    completion_code: Code = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Draw sessions from orders into a new study."""
    from goeswith.annotation.creation import Sample, create_judging, create_study
    from goeswith.annotation.progress import progress
    from goeswith.annotation.settings import Settings
    from goeswith.annotation.study import Study
    from goeswith.data import InputError

    if bool(orders) == bool(judge):
        raise InputError("Give either order exports to label, or --judge with bundles to judge.")
    settings = Settings.new(
        kind="judge" if judge else "label",
        staff=staff,
        seed=seed,
        workers_per_session=workers_per_session,
        rushed_seconds=rushed_seconds,
        reliable_seconds=reliable_seconds,
        less_reliable_seconds=less_reliable_seconds,
        idle_minutes=idle_minutes,
        completion_code=completion_code,
    )
    if judge:
        file = judge / "bundles.json" if judge.is_dir() else judge
        left_out = create_judging(out, file, honeypots, settings, images)
    else:
        from goeswith import read

        assert orders
        sample = Sample(
            by=by.value,
            since=since and since.date(),
            until=until and until.date(),
            sessions=sessions,
            first_batch=first_batch,
            honeypots=honeypots,
        )
        shop = read(orders, products)
        if not any(shop.catalogue.titles):
            note("These products have no titles, so workers will see ids: --products gives titles.")
        left_out = create_study(
            out, shop, sample, settings, images or (products or orders[0]).parent
        )
    if left_out:
        note(
            f"Images left out: {left_out:,}. A local one must be a picture inside --images FOLDER."
        )
    with Study(out) as study:
        now = progress(study)
    lengths = ", ".join(f"{count:,} of {name}" for name, count in now.by_length.items())
    say(f"Sessions on offer: {now.sessions:,} ({lengths} products).")
    say(f"Kept for later batches: {now.waiting:,}. Honeypots: {now.honeypots}.")
    say(f"Next: goeswith annotate serve {out}")


@annotate.command()
def serve(
    folder: Folder,
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8100,
) -> None:
    """Serve the workers' task and the owner's pages."""
    from goeswith.annotation.study import Study
    from goeswith.service.labelling import labelling_app, owner_key
    from goeswith.web import server

    with Study(folder) as study, server.listen(host, port) as listener:
        pages = labelling_app(study, public=server.is_public(listener))
        address = server.address(listener)
        say(f"Workers: {address}/")
        print(f"Owner (keep this to yourself): {address}/owner?key={owner_key(study)}", flush=True)
        server.run(pages, listener)


@annotate.command()
def status(folder: Folder, as_json: Json = False) -> None:
    """Show progress, scores against time, agreement and feedback."""
    from goeswith.annotation.progress import progress
    from goeswith.annotation.study import Study
    from goeswith.annotation.summary import summary_lines

    with Study(folder) as study:
        now = progress(study)
    if as_json:
        print_json(asdict(now))
        return
    for line in summary_lines(now):
        say(line)


@annotate.command("settings")
def change(
    folder: Folder,
    workers_per_session: Workers = None,
    rushed_seconds: Rushed = None,
    reliable_seconds: Reliable = None,
    less_reliable_seconds: LessReliable = None,
    idle_minutes: Idle = None,
    completion_code: Code = None,
) -> None:
    """Show or change the settings. Finished tasks are judged again."""
    from goeswith.annotation.study import Study
    from goeswith.annotation.verdicts import change_settings

    with Study(folder) as study:
        change_settings(
            study,
            workers_per_session=workers_per_session,
            rushed_seconds=rushed_seconds,
            reliable_seconds=reliable_seconds,
            less_reliable_seconds=less_reliable_seconds,
            idle_minutes=idle_minutes,
            completion_code=completion_code,
        )
        print_table(["setting", "value"], study.settings.model_dump().items())


@annotate.command()
def batch(
    folder: Folder,
    size: Annotated[int, typer.Option(min=1, help="How many sessions to offer.")] = 1000,
    steer: Annotated[
        bool, typer.Option("--steered/--unsteered", help="Use the tree and your pair labels.")
    ] = True,
) -> None:
    """Open the next batch, steered towards sessions with complements."""
    from goeswith.annotation.batches import open_batch
    from goeswith.annotation.study import Study

    with Study(folder) as study:
        say(str(open_batch(study, size, steer)))


@annotate.command()
def aggregate(
    file: Annotated[
        Path,
        typer.Argument(help='{"session", "worker", "bundles": [{"items", "intent"}]} a line.'),
    ],
    threshold: Threshold = None,
    encoder: EncoderName = None,
    rushed_seconds: Rushed = None,
    reliable_seconds: Reliable = None,
    less_reliable_seconds: LessReliable = None,
) -> None:
    """Merge answers gathered elsewhere, and print {"session", "bundles"} a line."""
    from goeswith.annotation import aggregation
    from goeswith.annotation.answer_file import read_answers
    from goeswith.annotation.settings import Settings
    from goeswith.text import open_encoder

    settings = Settings.new(
        rushed_seconds=rushed_seconds,
        reliable_seconds=reliable_seconds,
        less_reliable_seconds=less_reliable_seconds,
    )
    gathered = read_answers(file, settings)
    merged = aggregation.aggregate(gathered.sessions, open_encoder(encoder), threshold)
    for session, labels in merged.items():
        print_json({"session": session, "bundles": [label.as_json() for label in labels]})
    if gathered.rejected:
        note(f"Answers that failed the time filter: {gathered.rejected:,}.")
    if gathered.too_small:
        note(f"Bundles of fewer than two products, left out: {gathered.too_small:,}.")


@annotate.command()
def export(
    folder: Folder,
    out: Annotated[
        Path | None, typer.Option(help="The folder to write; STUDY/export unless given.")
    ] = None,
    threshold: Threshold = None,
    encoder: EncoderName = None,
) -> None:
    """Write the labelled bundles in the BundleRec layout, or a judging study's votes."""
    from goeswith.annotation.export import export_bundlerec, export_judgements, study_bundles
    from goeswith.annotation.progress import progress
    from goeswith.annotation.study import Study
    from goeswith.annotation.summary import caveats, sensible_line
    from goeswith.text import open_encoder

    out = out or folder / "export"
    with Study(folder) as study:
        now = progress(study)
        bundles = study_bundles(study, open_encoder(encoder), threshold)
        if study.settings.kind == "judge":
            export_judgements(study, bundles, out)
            say(sensible_line(now))
            say(f"Wrote {out / 'judgements.csv'}")
        else:
            print_table(["data set", ""], export_bundlerec(study, bundles, out).as_text().items())
            say(f"Wrote {out}. To learn from it: goeswith discover ORDERS --bundles {out}")
    for line in caveats(now):
        note(line)


@annotate.command()
def patterns(
    folder: Annotated[Path, typer.Argument(help="A study, or a folder in the BundleRec layout.")],
    as_json: Json = False,
) -> None:
    """Count the wording patterns of the intents, by part of speech."""
    from goeswith.annotation.wording import intents_in, wording_patterns

    found = wording_patterns(intents_in(folder))
    if as_json:
        print_json([asdict(pattern) for pattern in found])
        return
    total = sum(pattern.intents for pattern in found)
    print_table(
        ["pattern", "intents", "share", "commonest"],
        (
            [p.parts, f"{p.intents:,}", f"{p.intents / total:.1%}", "; ".join(p.examples)]
            for p in found
        ),
    )
