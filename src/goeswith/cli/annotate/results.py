"""What comes out of a study."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from goeswith.cli.annotate.options import Folder, Threshold, time_filter
from goeswith.cli.ask import AsJson
from goeswith.cli.groups import with_group
from goeswith.cli.modelling import EncoderName
from goeswith.cli.terminal import note, print_json, print_table, say

app = typer.Typer()


@app.command()
@with_group(time_filter)
def aggregate(
    times: dict[str, Any],
    file: Annotated[
        Path,
        typer.Argument(help='{"session", "worker", "bundles": [{"items", "intent"}]} a line.'),
    ],
    threshold: Threshold = None,
    encoder: EncoderName = None,
) -> None:
    """Merge answers gathered elsewhere.

    Prints {"session", "bundles"} a line.
    """
    from goeswith.annotation import aggregation
    from goeswith.annotation.answer_file import read_answers
    from goeswith.annotation.settings import Settings
    from goeswith.text import open_encoder

    gathered = read_answers(file, Settings.new(**times))
    merged = aggregation.aggregate(gathered.sessions, open_encoder(encoder), threshold)
    for session, labels in merged.items():
        print_json({"session": session, "bundles": [label.as_json() for label in labels]})
    if gathered.rejected:
        note(f"Answers that failed the time filter: {gathered.rejected:,}.")
    if gathered.too_small:
        note(f"Bundles of fewer than two products, left out: {gathered.too_small:,}.")


@app.command()
def export(
    folder: Folder,
    out: Annotated[
        Path | None, typer.Option(help="The folder to write; STUDY/export unless given.")
    ] = None,
    threshold: Threshold = None,
    encoder: EncoderName = None,
) -> None:
    """Write the BundleRec layout, or a judging study's votes."""
    from goeswith.annotation.export import (
        JUDGEMENTS,
        export_bundlerec,
        export_judgements,
        study_bundles,
    )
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
            say(f"Wrote {out / JUDGEMENTS}")
        else:
            print_table(["data set", ""], export_bundlerec(study, bundles, out).as_text().items())
            say(f"Wrote {out}. To learn from it: goeswith discover ORDERS --bundles {out}")
        if disputed := len(study.answers()) - len(bundles):
            note(f"Sessions left out, as their workers' bundles could not be merged: {disputed:,}.")
    for line in caveats(now):
        note(line)


@app.command()
def patterns(
    folder: Annotated[Path, typer.Argument(help="A study, or a folder in the BundleRec layout.")],
    as_json: AsJson = False,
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
