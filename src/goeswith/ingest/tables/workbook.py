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
_BEYOND_Z = re.compile(rb'<c r="([A-Z]{2,3})\d+"[^>/]*>')
_ROW = re.compile(rb'<c r="[A-Z]+(\d{1,9})')


def open_workbook(file: File, recognise: Recogniser) -> list[Table]:
    import fastexcel

    data = file.whole()
    tables: list[Table] = []
    try:
        if _largest_sheet(data) > limits.SHEET_CELLS:
            raise InputError(
                f"A sheet of {file.name} spans over {limits.SHEET_CELLS:,} cells, the limit: "
                "delete any stray cell far from the table, or save it as CSV."
            )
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


def _largest_sheet(data: bytes) -> int:
    """In cells, blank ones too: the reader wants memory for them all, or it aborts."""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return 0
    largest = 0
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for name in (name for name in archive.namelist() if "worksheets/" in name):
            height, columns = 0, {b"Z"}
            with archive.open(name) as sheet:
                while block := sheet.read(BLOCK_BYTES):
                    columns.update(_BEYOND_Z.findall(block))
                    last = _ROW.match(block, block.rfind(b"<c ", 0, block.rfind(b"</c>") + 1))
                    height = max(height, int(last[1]) if last else 0)
            largest = max(largest, height * max(map(_column_number, columns)))
    return largest


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))
