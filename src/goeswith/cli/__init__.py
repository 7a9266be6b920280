"""The `goeswith` command. Commands import their work when called, so that help is instant."""

import sys


def main() -> None:
    from goeswith.cli.app import app
    from goeswith.cli.scratch import exit_on_signals

    exit_on_signals()
    try:
        app(prog_name="goeswith")
    except Exception as error:
        from goeswith.cli.terminal import complaint
        from goeswith.data import GoeswithError

        if not isinstance(error, GoeswithError | OSError):
            raise
        sys.exit(f"goeswith: {complaint(error)}")
