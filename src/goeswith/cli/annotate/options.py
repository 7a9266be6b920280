"""Options that several of these commands take."""

from pathlib import Path
from typing import Annotated

import typer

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
