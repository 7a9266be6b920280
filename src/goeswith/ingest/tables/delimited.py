"""CSV and its kin."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

import polars as pl

from goeswith.data import InputError
from goeswith.ingest import limits
from goeswith.ingest.tables.files import File, unreadable_text
from goeswith.ingest.tables.table import (
    CUT_OFF,
    FLAW,
    OVERLONG,
    SAMPLE_ROWS,
    TITLE_ROWS,
    Recogniser,
    Table,
    check_width,
    header_row,
)
from goeswith.workers import one_ahead

_WRAPPED = re.compile(rb'^"((?:[^"\n]|"")*+)"[,;]*$', re.MULTILINE)
_HEAD_BYTES = 64 << 10
_END = "\u2404"  # put after an unfinished last line: where it lands shows how many cells that has

csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_BYTES))


@dataclass(frozen=True, eq=False, repr=False)
class Delimited(Table):
    file: File
    separator: str
    padded: bool  # a space follows each separator
    wrapped: bool  # a whole line may be in quotes
    header_lines: int  # the lines down to the end of the header

    def pieces(self) -> Sequence[Table]:
        return [replace(self, file=piece, sample=[]) for piece in self.file.pieces()]

    def frames(self, wanted: Sequence[int]) -> Iterator[pl.DataFrame]:
        skipped = 0 if self.file.start else self.header_lines
        for text in one_ahead(self.file.texts()):
            if skipped:
                text, skipped = b"".join(text.split(b"\n", skipped)[skipped:]), 0
            if text:
                yield self._frame(_unwrapped(text, self.wrapped), wanted)

    def rows(self) -> Iterator[pl.Series]:
        for text in self.file.texts():
            yield pl.Series(
                self._loose_rows(_unwrapped(text, self.wrapped)), dtype=pl.List(pl.String)
            )

    def _frame(self, text: bytes, wanted: Sequence[int]) -> pl.DataFrame:
        unfinished = not text.endswith(b"\n")
        if unfinished:
            text += f"{self.separator}{_END}".encode()
        frame = self._parse(text, [*sorted(wanted), len(self.header)])
        beyond = pl.col(str(len(self.header)))
        last = pl.int_range(pl.len()) == pl.len() - 1
        flaw = (
            pl.when(last & unfinished & beyond.is_null())
            .then(pl.lit(CUT_OFF))
            .when(~beyond.str.strip_chars().is_in(["", _END]))
            .then(pl.lit(OVERLONG))
        )
        if unfinished or frame[:, -1].null_count() < len(frame):
            frame = frame.with_columns(flaw.alias(FLAW))
        return frame.drop(str(len(self.header)))

    def _parse(self, text: bytes, wanted: list[int]) -> pl.DataFrame:
        """Polars is fast, but reads only quotes that keep to RFC 4180, as many exports do not."""
        if not self.padded:
            try:
                return pl.read_csv(
                    text,
                    has_header=False,
                    separator=self.separator,
                    schema={str(n): pl.String for n in range(len(self.header) + 1)},
                    columns=wanted,
                    truncate_ragged_lines=True,
                    missing_columns="insert",
                    extra_columns="ignore",
                )
            except pl.exceptions.ComputeError:
                pass
        rows = self._loose_rows(text)
        cells = {str(n): [row[n] if n < len(row) else None for row in rows] for n in wanted}
        return pl.DataFrame(cells, schema=dict.fromkeys(cells, pl.String))

    def _loose_rows(self, text: bytes) -> list[list[str]]:
        """Rows in which a quote inside a cell is an inch mark."""
        lines = io.StringIO(text.decode()).readlines()
        # Tab-separated reports that break the rules of quoting do not quote at all.
        quoting: Literal[0, 3] = csv.QUOTE_NONE if self.separator == "\t" else csv.QUOTE_MINIMAL
        reader = csv.reader(
            lines, delimiter=self.separator, skipinitialspace=True, strict=True, quoting=quoting
        )
        rows, done = [], 0
        try:
            for row in reader:
                rows.append(row)
                done = reader.line_num
        except csv.Error:
            rest = "".join(lines[done:])
            cut_in_quotes = reader.line_num == len(lines) and rest.endswith(_END)
            if not cut_in_quotes or rest.count(self.separator) >= 2 * len(self.header):
                raise InputError(
                    f"A cell in {self.name} opens a quotation mark and does not close it at its "
                    "end: mend the quotes, or save the file again from a spreadsheet."
                ) from None
            rows.append([])
        return rows


def open_delimited(file: File, recognise: Recogniser) -> Delimited:
    head = b""
    for text in file.texts(_HEAD_BYTES):
        head += text
        if head.count(b"\n") > TITLE_ROWS or len(head) > limits.ROW_BYTES:
            break
    if not head.strip():
        raise InputError(f"{file.name} is empty.")
    if not file.encoding and re.search("[À-ÿ]{6}", head.decode()):  # Cyrillic or Greek, misread
        raise unreadable_text(file.name)
    # A spreadsheet that took each line for one cell saves it in quotes.
    first = head.partition(b"\n")[0]
    wrapped = bool(_WRAPPED.match(first) and re.search(rb'""|\S[,;\t]\S', first[1:-1]))
    lines = list(islice(io.StringIO(_unwrapped(head, wrapped).decode()), TITLE_ROWS + SAMPLE_ROWS))
    spaces = all(re.fullmatch(r"[\d\s]*", line) for line in lines)
    separators = [mark for mark in "\t;,|" + " " * spaces if any(mark in line for line in lines)]

    def rows(separator: str, lines: Sequence[str]) -> list[list[str]]:
        cells = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        return [[cell.strip() for cell in row] for row in cells]

    def fit(separator: str) -> tuple[int, int]:
        """The known headers that it reveals, and then the lines that it splits."""
        split = [row for line in lines[:TITLE_ROWS] for row in rows(separator, [line])]
        known = recognise(split[header_row(split, recognise)]) if len(separators) > 1 else 0
        return known * (known > 1), sum(len(row) > 1 for row in split)

    try:
        separator = max(separators, key=fit, default=",")
        top = header_row([rows(separator, [line])[0] for line in lines[:TITLE_ROWS]], recognise)
        header, *sample = rows(separator, lines[top:])
    except csv.Error:
        raise InputError(f"{file.name} has a cell of over {limits.ROW_BYTES >> 20} MB.") from None
    check_width(file.name, max(map(len, sample), default=0))
    padded = any(f'{separator} "' in line and f'{separator}"' not in line for line in lines[top:])
    header_lines = top + 1 + sum(name.count("\n") for name in header)
    return Delimited(file.name, header, sample, file, separator, padded, wrapped, header_lines)


def _unwrapped(text: bytes, wrapped: bool) -> bytes:
    return _WRAPPED.sub(lambda line: line[1].replace(b'""', b'"'), text) if wrapped else text
