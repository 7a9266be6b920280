"""`goeswith annotate`."""

import typer

from goeswith.cli.annotate import new, results, running

_annotate = typer.Typer(
    no_args_is_help=True, help="Run a labelling study: people mark the bundles in your orders."
)
for _module in (new, running, results):
    _annotate.add_typer(_module.app)

app = typer.Typer()
app.add_typer(_annotate, name="annotate")
