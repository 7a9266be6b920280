"""`goeswith bench`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from goeswith.cli.terminal import print_json, print_table, progress, say

if TYPE_CHECKING:
    from goeswith.bench import Figures, Result

app = typer.Typer()


@app.command()
def bench(
    task: Annotated[
        str, typer.Argument(help="detection, completion, ranking, explanation or naming.")
    ],
    data: Annotated[
        Path, typer.Option(help="A domain folder, a folder of domains, or your order export.")
    ],
    method: Annotated[
        str, typer.Option(help="goeswith, or a published method such as itemknn or bgcn.")
    ] = "goeswith",
    protocol: Annotated[
        str,
        typer.Option(
            help="strict; paper (as published, leaks included); no-overlap (ranking); "
            "unseen-domain (detection); unlabelled."
        ),
    ] = "strict",
    pretrain: Annotated[
        Path | None, typer.Option(help="User-item pairs to pre-train item vectors on.")
    ] = None,
    products: Annotated[
        Path | None, typer.Option(help="The products file that goes with an order export.")
    ] = None,
    runs: Annotated[int, typer.Option(min=1, help="Runs, each with the next seed.")] = 1,
    seed: Annotated[int, typer.Option(min=0, help="The first run's seed.")] = 0,
    validation: Annotated[
        bool, typer.Option("--validation", help="Score the validation part instead of the test.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Score a method on a public data set, or on your own orders split by time."""
    from goeswith.bench import run

    with progress() as announce:
        result = run(
            task.lower(),
            data,
            method.lower(),
            protocol=protocol.lower(),
            runs=runs,
            seed=seed,
            validation=validation,
            pretrain=pretrain,
            products=products,
            announce=announce,
        )
    if as_json:
        print_json(asdict(result))
    else:
        _print(result)


def _print(result: "Result") -> None:
    runs = "1 run" if result.runs == 1 else f"mean ± SD of {result.runs} runs"
    say(
        f"{result.task.capitalize()} by {result.method}, {result.protocol} protocol, "
        f"{result.part} part: {runs} [95% interval]"
    )
    columns = result.domains | ({"mean": result} if len(result.domains) > 1 else {})
    rows = [[name, *(_cell(one, name) for one in columns.values())] for name in result.metrics]
    rows.append(["judged", *(f"{one.units:,}" for one in columns.values())])
    print_table(["metric", *columns], rows)
    for note in result.notes:
        say(note)
    memory = f", in at most {result.peak_megabytes:,} MB" if result.peak_megabytes else ""
    seconds = f"{result.fit_seconds:.1f} s to fit and {result.score_seconds:.1f} s to score"
    say(f"A run took {seconds}{memory}.")


def _cell(figures: "Figures", name: str) -> str:
    spread = f" ± {figures.sd[name]:.3f}" if figures.sd else ""
    low, high = figures.intervals[name]
    return f"{figures.metrics[name]:.4f}{spread} [{low:.3f}, {high:.3f}]"
