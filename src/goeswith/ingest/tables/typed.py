"""Tables whose cells have types: data frames, workbooks, Parquet and JSON."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from goeswith.data import InputError
from goeswith.ingest.tables.files import File
from goeswith.ingest.tables.table import (
    CUT_OFF,
    FLAW,
    SAMPLE_ROWS,
    TITLE_ROWS,
    Recogniser,
    Table,
    header_row,
)

PIECE_ROWS = 500_000
_LISTS_OF_LINES = {"items", "line_items", "lineitems", "lines", "products", "orders", "basket"}


@dataclass(frozen=True, eq=False, repr=False)
class Framed(Table):
    frame: pl.DataFrame | pl.LazyFrame
    above: tuple[Sequence[str], ...] = ()  # a sheet's rows down to its header

    def pieces(self) -> Sequence[Table]:
        with _reading(self.name):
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
        with _reading(self.name):
            yield _as_text(_flat(self.frame.lazy()), wanted)

    def rows(self) -> Iterator[pl.Series]:
        yield pl.Series(self.above, dtype=pl.List(pl.String))
        yield from super().rows()


@dataclass(frozen=True, eq=False, repr=False)
class JsonLines(Table):
    file: File
    schema: dict[str, Any]

    def pieces(self) -> Sequence[Table]:
        return [replace(self, file=piece, sample=[]) for piece in self.file.pieces()]

    def frames(self, wanted: Sequence[int]) -> Iterator[pl.DataFrame]:
        for text in self.file.texts():
            whole = _whole_records(text)
            if whole.strip():
                with _reading(self.name):
                    yield _as_text(_flat(pl.scan_ndjson(whole, schema=self.schema)), wanted)
            if len(whole) < len(text):
                blank = {str(position): pl.lit(None, pl.String) for position in wanted}
                yield pl.select(pl.lit(CUT_OFF).alias(FLAW), **blank)


def open_frame(name: str, frame: pl.DataFrame | pl.LazyFrame) -> Framed:
    with _reading(name):
        return Framed(name, *_top(frame.lazy()), frame)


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
    with _reading(file.name):
        source = file.whole() if file.packed else file.path
        return open_frame(file.name, pl.scan_parquet(source, glob=False, hive_partitioning=False))


def open_json(file: File) -> Table:
    with _reading(file.name):
        if file.opening().lstrip(b"\xef\xbb\xbf \r\n").startswith((b"[", b"{\n", b"{\r")):
            text = file.text()
            return open_frame(file.name, pl.read_json(text, infer_schema_length=None))
        head = _whole_records(next(file.texts(1 << 20)))
        found = pl.scan_ndjson(head, infer_schema_length=None).collect_schema()
        schema = {name: _textual(dtype) for name, dtype in found.items()}
        return JsonLines(file.name, *_top(pl.scan_ndjson(head, schema=schema)), file, schema)


def open_workbook(file: File, recognise: Recogniser) -> list[Table]:
    import fastexcel

    tables: list[Table] = []
    try:
        book = fastexcel.read_excel(file.whole())
        for name in book.sheet_names:
            sheet = book.load_sheet(name, header_row=None, dtypes="string").to_polars()
            if rows := _trimmed(sheet.head(TITLE_ROWS + SAMPLE_ROWS)):
                top = header_row(rows, recognise)
                label = f"{file.name} (sheet {name})" if len(book.sheet_names) > 1 else file.name
                below, above = sheet.slice(top + 1), tuple(rows[: top + 1])
                tables.append(Framed(label, rows[top], rows[top + 1 :], below, above))
    except fastexcel.FastExcelError:
        raise InputError(
            f"Cannot read the workbook {file.name}: it is damaged or locked."
        ) from None
    if not tables:
        raise InputError(f"{file.name} is empty.")
    return tables


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, RecursionError):
        # Polars' own message quotes cells, which may be a customer's.
        raise InputError(f"Cannot read {name}: it is not a sound Parquet or JSON table.") from None


def _top(frame: pl.LazyFrame) -> tuple[list[str], list[list[str]]]:
    flat = _flat(frame.head(SAMPLE_ROWS)).head(SAMPLE_ROWS)
    header = flat.collect_schema().names()
    return header, _trimmed(_as_text(flat, range(len(header))))


def _trimmed(frame: pl.DataFrame) -> list[list[str]]:
    return [[(cell or "").strip() for cell in row] for row in frame.rows()]


def _whole_records(text: bytes) -> bytes:
    return (
        text
        if text.rstrip().endswith(b"}") or text.endswith(b"\n")
        else text[: text.rfind(b"\n") + 1]
    )


def _flat(frame: pl.LazyFrame) -> pl.LazyFrame:
    """A column for each nested field, and a row for each line of an order that lists them."""
    for name, dtype in frame.collect_schema().items():
        if isinstance(dtype, pl.Struct) and dtype.fields:
            return _flat(frame.unnest(name, separator="."))
        if isinstance(dtype, pl.List) and name.rpartition(".")[2].lower() in _LISTS_OF_LINES:
            return _flat(frame.explode(name, empty_as_null=True))
    return frame


def _as_text(frame: pl.LazyFrame, wanted: Sequence[int]) -> pl.DataFrame:
    dtypes = frame.collect_schema().dtypes()
    return frame.select(_text(pl.nth(n), dtypes[n]).alias(str(n)) for n in wanted).collect()


def _text(cells: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    if dtype == pl.List(pl.String):
        return cells.list.join(" > ")
    if dtype.is_nested() or dtype in (pl.Object, pl.Duration):
        return pl.repeat(None, pl.len(), dtype=pl.String)
    return (cells.fill_nan(None) if dtype.is_float() else cells).cast(pl.String)


def _textual(dtype: Any) -> Any:
    """The same nesting with text at every leaf, so that later records may hold other types."""
    if isinstance(dtype, pl.Struct) and dtype.fields:
        return pl.Struct({field.name: _textual(field.dtype) for field in dtype.fields})
    return pl.List(_textual(dtype.inner)) if isinstance(dtype, pl.List) else pl.String
