"""`goeswith serve`: the review pages and the API."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from goeswith.cli.discover import DEFAULT_OUT
from goeswith.cli.modelling import EncoderName
from goeswith.cli.scratch import private_scratch
from goeswith.cli.terminal import note

app = typer.Typer()


@app.command()
def serve(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[DIR]", help="A result folder. Without one, upload an export."),
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[
        str, typer.Option(help="Any address but loopback needs GOESWITH_KEY to be set.")
    ] = "127.0.0.1",
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(metavar="URL", help="A site that may call with GOESWITH_STOREFRONT_KEY."),
    ] = None,
    encoder: EncoderName = None,
    browser: Annotated[bool, typer.Option(help="Open the page, if run from a terminal.")] = True,
) -> None:
    """Review bundles in the browser, and serve the API."""
    import webbrowser
    from threading import Thread

    from goeswith.data import InputError
    from goeswith.service.access import Keys
    from goeswith.service.app import create_app
    from goeswith.service.live import Live
    from goeswith.web import server
    from goeswith.web.guard import is_loopback

    keys = Keys(os.environ.get("GOESWITH_KEY", ""), os.environ.get("GOESWITH_STOREFRONT_KEY", ""))
    if not (keys.owner or is_loopback(host)):
        raise InputError(
            f"Other machines could reach {host!r}, so it needs a key: "
            "set GOESWITH_KEY to a secret of at least 16 characters."
        )
    live = Live(folder or DEFAULT_OUT)
    application = create_app(live, keys, allow_origin or (), encoder)
    if folder:
        live.load()
    else:
        live.follow()
    listener = server.listen(host, port)
    url = server.address(listener)
    note(f"Open {url} to {'review bundles' if live.ready else 'upload an export'}.")
    note(f"The API is described at /docs, and decisions are saved in {live.folder}. Ctrl+C stops.")
    # With no desktop, Python would start a text browser in this very terminal.
    desktop = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    if browser and desktop and sys.stderr.isatty():
        Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    with private_scratch():
        server.run(application, listener)
