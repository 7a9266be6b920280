"""Serving, watching and steering a study."""

from dataclasses import asdict
from typing import Annotated, Any

import typer

from goeswith.cli.annotate.options import Folder, task_settings, time_filter
from goeswith.cli.ask import AsJson
from goeswith.cli.groups import with_group
from goeswith.cli.terminal import print_json, print_table, say

app = typer.Typer()


@app.command()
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


@app.command()
def status(folder: Folder, as_json: AsJson = False) -> None:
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


@app.command("settings")
@with_group(task_settings)
@with_group(time_filter)
def change(times: dict[str, Any], tasks: dict[str, Any], folder: Folder) -> None:
    """Show or change the settings. Finished tasks are judged again."""
    from goeswith.annotation.study import Study
    from goeswith.annotation.verdicts import change_settings

    with Study(folder) as study:
        change_settings(study, **times, **tasks)
        print_table(["setting", "value"], study.settings.model_dump().items())


@app.command()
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
