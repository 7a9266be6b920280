"""CSV that a spreadsheet shows as text instead of running."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")


def as_text(cell: object) -> object:
    """The cell, behind an apostrophe if a spreadsheet would take it for a formula."""
    risky = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if risky else cell


def from_text(cell: str) -> str:
    """The cell without the apostrophe that `as_text` gave it."""
    return cell[1:] if as_text(cell[1:]) == cell else cell


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """The table as CSV, with None as an empty cell. Write it with `newline=""`, or as bytes."""
    text = io.StringIO()
    csv.writer(text).writerows(map(as_text, row) for row in (header, *rows))
    return text.getvalue()
