"""`goeswith study`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from goeswith.cli.terminal import progress, say

app = typer.Typer()


@app.command()
def study(
    data: Annotated[Path, typer.Option(help="The BundleRec folder, or one of its domains.")],
    out: Annotated[Path, typer.Option(help="Where results are kept.")] = Path("study"),
    runs: Annotated[int, typer.Option(min=0, help="Runs of each method; 0 only reports.")] = 10,
    only: Annotated[
        list[str] | None,
        typer.Option(help="Keep to this task, domain, protocol or method. May be repeated."),
    ] = None,
    workers: Annotated[
        int, typer.Option(min=1, help="Processes, each using a core and about 1 GB.")
    ] = min(os.cpu_count() or 1, 4),
) -> None:
    """Rebuild the paper's tables and answer its nine questions. Run it again to resume."""
    from goeswith.bench.study import run_study

    with progress() as announce:
        report = run_study(
            data, out, runs=runs, only=only or (), workers=workers, announce=announce
        )
    say(f"Open {report}. The same figures are in {report.with_name('results.csv')}.")
