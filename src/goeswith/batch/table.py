"""A table that is made and written in parts, so that it is never whole in memory."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, TypeAlias

from goeswith.web.sheets import csv_text

Rows: TypeAlias = list[tuple[Any, ...]]


@dataclass(frozen=True)
class Table:
    columns: dict[str, type]
    parts: Iterator[Rows]  # scored as they are read, once


def write_csv(table: Table, file: BinaryIO) -> int:
    """Write UTF-8 that is safe in a spreadsheet, and return the number of rows."""
    file.write(csv_text(list(table.columns), ()).encode())
    count = 0
    for rows in filter(None, table.parts):
        file.write(csv_text(rows[0], rows[1:]).encode())
        count += len(rows)
    return count


def write_parquet(table: Table, file: BinaryIO) -> int:
    """Write one Parquet file, and return the number of rows."""
    import polars as pl

    count = 0
    # Polars can't add to a Parquet file, but it can stream several into one.
    with TemporaryDirectory(prefix="goeswith-") as folder:
        paths = [Path(folder, "empty")]
        pl.DataFrame(schema=table.columns).write_parquet(paths[0])
        for number, rows in enumerate(table.parts):
            paths.append(Path(folder, str(number)))
            pl.DataFrame(rows, table.columns, orient="row").write_parquet(paths[-1])
            count += len(rows)
        pl.scan_parquet(paths, glob=False).sink_parquet(file)
    return count
