"""The `goeswith` command. Commands import their work when called, so that help is instant."""

import gc
import sys


def main() -> None:
    # A shop is many small objects that all stay. At the usual pace, looking for garbage among them
    # takes a tenth of a run.
    gc.set_threshold(200_000)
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
    finally:
        gc.freeze()  # nor on the way out
