"""What every format becomes: a header, a few rows to judge it by, and frames of text."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import polars as pl

from goeswith.data import InputError
from goeswith.ingest import limits

SAMPLE_ROWS = 200
TITLE_ROWS = 40  # how far down a header is looked for
_BEYOND_DOUBT = 5  # known headers in one row

# Frames may have this column beside the wanted ones. It is null for a sound row.
FLAW = "flaw"
CUT_OFF = "cut off"
OVERLONG = "overlong"

# How many of a row's cells are headers that the caller knows.
Recogniser: TypeAlias = Callable[[Sequence[str]], int]


@dataclass(frozen=True, eq=False, repr=False)
class Table(ABC):
    name: str
    header: list[str]
    sample: list[list[str]]  # the first rows below the header, trimmed

    def __post_init__(self) -> None:
        check_width(self.name, len(self.header))

    def pieces(self) -> Sequence["Table"]:
        """Tables that hold this one's rows between them, in order, for workers to read."""
        return [self]

    @abstractmethod
    def frames(self, wanted: Sequence[int]) -> Iterator[pl.DataFrame]:
        """The rows below the header, as text, in columns named after their positions."""

    def rows(self) -> Iterator[pl.Series]:
        """Every row as a list of cells, for a table whose first row is no header after all."""
        for frame in self.frames(range(len(self.header))):
            yield frame.select(pl.concat_list(pl.exclude(FLAW))).to_series()

    def cells(self, position: int) -> list[str]:
        """One column of the sample."""
        return [row[position] if position < len(row) else "" for row in self.sample]


def check_width(name: str, width: int) -> None:
    if width > limits.COLUMNS:
        raise InputError(f"{name} has {width:,} columns; the limit is {limits.COLUMNS:,}.")


def overlong(row: str) -> InputError:
    return InputError(
        f"{row} has more cells than the header has columns: "
        "put quotes around text that holds the separator."
    )


def header_row(rows: Sequence[Sequence[str]], recognise: Recogniser) -> int:
    """The row with the most known headers, else the first that is about as full as any."""
    known = []
    for row in rows[:TITLE_ROWS]:
        known.append(recognise(row))
        if known[-1] >= _BEYOND_DOUBT:
            break
    if max(known) >= 2:
        return known.index(max(known))
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows[:TITLE_ROWS]]
    return next(row for row, cells in enumerate(filled) if cells >= 0.6 * max(filled))
