"""Temporary files hold raw exports, with their customers, so none may outlive its process."""

import shutil
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PREFIX = "goeswith-scratch-"


def exit_on_signals() -> None:
    """Being told to stop unwinds the program, so that drafts and scratch files are removed."""
    for name in ("SIGTERM", "SIGHUP"):
        # nohup asks for a signal to be ignored.
        if (number := getattr(signal, name, None)) and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, lambda received, frame: sys.exit(128 + received))


@contextmanager
def private_scratch() -> Iterator[None]:
    """Keep temporary files in one folder, and clear those of processes that were killed."""
    from filelock import FileLock

    for lock in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*/held"):
        with suppress(OSError), FileLock(lock, timeout=0):  # a live process holds its own
            shutil.rmtree(lock.parent, ignore_errors=True)
    usual = tempfile.tempdir
    with (
        tempfile.TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True) as folder,
        FileLock(Path(folder, "held")),
    ):
        tempfile.tempdir = folder
        try:
            yield
        finally:
            tempfile.tempdir = usual
