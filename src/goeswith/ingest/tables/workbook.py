"""Spreadsheets: a table for each sheet that is not empty."""

import io
import re
import zipfile

from goeswith.data import InputError
from goeswith.ingest import limits
from goeswith.ingest.tables.files import BLOCK_BYTES, UNREADABLE, File
from goeswith.ingest.tables.table import SAMPLE_ROWS, TITLE_ROWS, Recogniser, Table, header_row
from goeswith.ingest.tables.typed import Framed, guarded, trimmed

# Cells with a value, in an xlsx sheet. Those that are only formatted end in "/>".
_FAR_RIGHT = re.compile(rb'<c r="([H-Z]|[A-Z]{2,3})\d+"[^>/]*>')
_ROW = re.compile(rb'<c r="[A-Z]+(\d{1,9})')
_SHARED = re.compile(rb't="s"[^>]*><v>(\d+)<')
_LONG_TEXT, _CELL_BYTES = 300, 50


def open_workbook(file: File, recognise: Recogniser) -> list[Table]:
    import fastexcel

    data = file.whole()
    tables: list[Table] = []
    try:
        if zipfile.is_zipfile(io.BytesIO(data)):
            _check_sheets(file.name, data)
        book = fastexcel.read_excel(data)
        with guarded(file.name):
            sheets = {
                name: book.load_sheet(name, header_row=None, dtypes="string").to_polars()
                for name in book.sheet_names
            }
    except (fastexcel.FastExcelError, *UNREADABLE):
        raise InputError(f"Cannot read {file.name}: it is damaged or locked.") from None
    for name, sheet in sheets.items():
        if rows := trimmed(sheet.head(TITLE_ROWS + SAMPLE_ROWS)):
            top = header_row(rows, recognise)
            label = f"{file.name} (sheet {name})" if len(sheets) > 1 else file.name
            below, above = sheet.slice(top + 1), tuple(rows[: top + 1])
            tables.append(Framed(label, rows[top], rows[top + 1 :], below, above))
    if not tables:
        raise InputError(f"{file.name} is empty.")
    return tables


def _check_sheets(name: str, data: bytes) -> None:
    """The reader wants memory for each blank cell, and for each use of a shared text."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        shared = b"".join(archive.read(n) for n in archive.namelist() if "sharedStrings" in n)
        texts = enumerate(shared.split(b"</si>"))
        long = {b"%d" % number: len(text) for number, text in texts if len(text) > _LONG_TEXT}
        for member in (one for one in archive.infolist() if "worksheets/" in one.filename):
            height, columns, repeated = 0, {b"G"}, 0
            with archive.open(member) as sheet:
                while block := sheet.read(BLOCK_BYTES):
                    columns.update(_FAR_RIGHT.findall(block))
                    last = _ROW.match(block, block.rfind(b"<c ", 0, block.rfind(b"</c>") + 1))
                    height = max(height, int(last[1]) if last else 0)
                    repeated += sum(long.get(n, 0) for n in _SHARED.findall(block)) if long else 0
            span = height * max(map(_column_number, columns))
            if max(span * _CELL_BYTES, 2 * repeated) > limits.most_in_memory(member.file_size):
                raise InputError(
                    f"A sheet of {name} would take far more memory than its cells need: delete any "
                    "stray cell far from the table or long note on every row, or save it as CSV."
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))
