"""Printing. A shop's text goes through `plain`, so it can't steer the terminal."""

import json
import re
import shlex
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")


def plain(text: str) -> str:
    """The text on one line, without control characters."""
    return _CONTROLS.sub(" ", text)


def complaint(error: Exception) -> str:
    """An error's sentence, and the options that would settle it, ready to paste."""
    options: Mapping[str, Sequence[str]] = getattr(error, "options", {})
    flags = []
    for name, values in options.items():
        flag = f"--{name.replace('_', '-')}"
        # Columns are all needed; the values of any other option are alternatives.
        joint = " " if name == "column" else " or "
        flags.append(joint.join(f"{flag} {shlex.quote(value)}" for value in values) or flag)
    return plain(f"{error} Add {', or '.join(flags)}" if flags else str(error))


def say(text: str = "") -> None:
    """Print a line of the result."""
    print(plain(text))


def note(text: str) -> None:
    """Print a line that is not part of the result, so that piped output stays clean."""
    print(plain(text), file=sys.stderr)


def print_json(value: Any) -> None:
    print(json.dumps(value, allow_nan=False))


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = (Column(Text(plain(header)), overflow="fold") for header in headers)
    table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for row in rows:
        table.add_row(*(Text(plain(str(cell))) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else 200)
    with console.capture() as drawn:
        console.print(table)
    print(*(line.rstrip() for line in drawn.get().splitlines()), sep="\n")


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """Yield a function that announces each step: a spinner on a terminal, else a line."""
    if not sys.stderr.isatty():
        yield lambda step: note(f"{step}...")
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("") as status:
        yield lambda step: status.update(Text(plain(step)))
