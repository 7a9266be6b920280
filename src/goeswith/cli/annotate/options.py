"""Options that several of these commands take."""

from pathlib import Path
from typing import Annotated, Any

import typer

Folder = Annotated[Path, typer.Argument(metavar="STUDY", help="The study's folder.")]
Threshold = Annotated[
    float | None,
    typer.Option(help="Intents that cluster within this cosine distance are similar."),
]


def time_filter(
    *,
    rushed_seconds: Annotated[
        float | None, typer.Option(help="A wrong answer under this is rushed (paper: 50).")
    ] = None,
    reliable_seconds: Annotated[
        float | None, typer.Option(help="A reliable worker must take longer (paper: 100).")
    ] = None,
    less_reliable_seconds: Annotated[
        float | None, typer.Option(help="Any other worker must take longer (paper: 500).")
    ] = None,
) -> dict[str, Any]:
    return locals()


def task_settings(
    *,
    workers_per_session: Annotated[
        int | None, typer.Option(help="Different workers for each session (3).")
    ] = None,
    idle_minutes: Annotated[
        float | None, typer.Option(help="Then an idle task returns to the pool (30).")
    ] = None,
    completion_code: Annotated[
        str | None, typer.Option(help="One code for everybody, as Prolific gives; else one a task.")
    ] = None,
) -> dict[str, Any]:
    return locals()
