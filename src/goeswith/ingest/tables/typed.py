"""Tables whose cells have types: data frames and Parquet."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from goeswith.data import InputError
from goeswith.ingest.tables.files import File
from goeswith.ingest.tables.table import SAMPLE_ROWS, Table

PIECE_ROWS = 500_000
_LEVELS_OPENED = 5
_LISTS_OF_LINES = {"items", "line_items", "lineitems", "lines", "products", "orders", "basket"}


@dataclass(frozen=True, eq=False, repr=False)
class Framed(Table):
    frame: pl.DataFrame | pl.LazyFrame
    above: tuple[Sequence[str], ...] = ()  # a sheet's rows down to its header

    def pieces(self) -> Sequence[Table]:
        with guarded(self.name):
            height = self.frame.lazy().select(pl.len()).collect().item()
        return [
            replace(
                self,
                frame=self.frame.slice(start, PIECE_ROWS),
                above=() if start else self.above,
                sample=[],
            )
            for start in range(0, height or 1, PIECE_ROWS)
        ]

    def frames(self, wanted: Sequence[int]) -> Iterator[pl.DataFrame]:
        with guarded(self.name):
            yield as_text(flat(self.frame.lazy()), wanted)

    def rows(self) -> Iterator[pl.Series]:
        yield pl.Series(self.above, dtype=pl.List(pl.String))
        yield from super().rows()


def open_frame(name: str, frame: pl.DataFrame | pl.LazyFrame) -> Framed:
    with guarded(name):
        return Framed(name, *top_of(frame.lazy()), frame)


def open_pandas(name: str, frame: Any) -> Framed:
    """Polars' own conversion needs pyarrow."""
    if any(level is not None for level in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    columns = []
    for position, (_, cells) in enumerate(frame.items()):
        if str(cells.dtype).rstrip("0123456789") in ("bool", "int", "uint", "float"):
            columns.append(pl.Series(str(position), cells.to_numpy()))
            continue
        if cells.dtype == object and len(cells) and isinstance(cells.iloc[0], list | tuple):
            lists = [
                list(map(str, cell)) if isinstance(cell, list | tuple) else [] for cell in cells
            ]
            columns.append(pl.Series(str(position), lists, pl.List(pl.String)))
            continue
        codes, values = cells.astype(str).where(cells.notna()).factorize()
        texts = pl.Series(str(position), [None, *values], pl.String)
        columns.append(texts.gather(codes + 1))
    names = [str(header) for header in frame.columns]
    unique = [name if name not in names[:n] else f"{name} ({n})" for n, name in enumerate(names)]
    return open_frame(name, pl.DataFrame(dict(zip(unique, columns, strict=True))))


def open_parquet(file: File) -> Framed:
    with guarded(file.name):
        source = file.whole() if file.packed else file.path
        return open_frame(file.name, pl.scan_parquet(source, glob=False, hive_partitioning=False))


@contextmanager
def guarded(name: str) -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
        # Polars' own message quotes cells, which may be a customer's.
        raise InputError(f"Cannot read {name}: it is damaged, or is not a table.") from None


def top_of(frame: pl.LazyFrame) -> tuple[list[str], list[list[str]]]:
    opened = flat(frame.head(SAMPLE_ROWS)).head(SAMPLE_ROWS)
    header = opened.collect_schema().names()
    return header, trimmed(as_text(opened, range(len(header))))


def trimmed(frame: pl.DataFrame) -> list[list[str]]:
    return [[(cell or "").strip() for cell in row] for row in frame.rows()]


def flat(frame: pl.LazyFrame) -> pl.LazyFrame:
    """A column for each nested field, and a row for each line of an order that lists them."""
    for _ in range(_LEVELS_OPENED):
        schema = frame.collect_schema()
        records = [
            n for n, dtype in schema.items() if isinstance(dtype, pl.Struct) and dtype.fields
        ]
        lists = [name for name, dtype in schema.items() if isinstance(dtype, pl.List)]
        lines = [name for name in lists if name.rpartition(".")[2].lower() in _LISTS_OF_LINES]
        if not records and not lines:
            break
        frame = frame.unnest(records, separator=".") if records else frame
        frame = frame.explode(lines[0], empty_as_null=True) if lines else frame
    return frame


def as_text(frame: pl.LazyFrame, wanted: Sequence[int]) -> pl.DataFrame:
    dtypes = frame.collect_schema().dtypes()
    return frame.select(_text(pl.nth(n), dtypes[n]).alias(str(n)) for n in wanted).collect()


def _text(cells: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    if dtype == pl.List(pl.String):
        return cells.list.join(" > ")
    if dtype.is_nested() or dtype in (pl.Object, pl.Duration, pl.Binary):
        return pl.repeat(None, pl.len(), dtype=pl.String)
    if dtype.is_float() or dtype.is_temporal():  # slow to spell, and often repeated
        distinct = cells.unique(maintain_order=True)
        spelled = (distinct.fill_nan(None) if dtype.is_float() else distinct).cast(pl.String)
        return cells.replace_strict(distinct, spelled, return_dtype=pl.String)
    return cells.cast(pl.String)
