"""JSON Lines, and JSON arrays of records."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
import polars as pl

from goeswith.data import InputError
from goeswith.ingest import limits
from goeswith.ingest.tables.files import File
from goeswith.ingest.tables.table import CUT_OFF, FLAW, Table, check_width
from goeswith.ingest.tables.typed import as_text, flat, guarded, open_frame, top_of

_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[{]}"))
_JSON_STRING = re.compile(rb'"(?:[^"\\\n]++|\\.)*+"?')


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
                with _naming_the_line(self.file):
                    yield as_text(
                        flat(pl.scan_ndjson(_shallow(self.file, whole), schema=self.schema)), wanted
                    )
            if len(whole) < len(text):
                blank = (pl.lit(None, pl.String).alias(str(position)) for position in wanted)
                yield pl.select(*blank, pl.lit(CUT_OFF).alias(FLAW))


def open_json(file: File) -> Table:
    if file.opening().lstrip(b"\xef\xbb\xbf \r\n").startswith((b"[", b"{\n", b"{\r")):
        with guarded(file.name):
            text = _shallow(file, b"".join(file.texts(whole=True)))
            return open_frame(file.name, pl.read_json(text, infer_schema_length=None))
    blank, head = pl.DataFrame(), b""
    with _naming_the_line(file):
        for text in map(_whole_records, file.texts(1 << 20)):
            # Counting the keys that are known is far quicker than finding them all again.
            keys = {f'"{key}":'.encode() for key in _keys(pl.Struct(blank.schema))}
            known = sum(map(text.count, keys)) if len(keys) < 100 else 0
            if text.strip() and (not head or known < text.count(b'":') or b'" :' in text):
                found = pl.scan_ndjson(text := _shallow(file, text), infer_schema_length=None)
                more = {name: _textual(dtype) for name, dtype in found.collect_schema().items()}
                blank = pl.concat([blank, pl.DataFrame(schema=more)], how="diagonal_relaxed")
                head = head or text
                check_width(file.name, blank.width)
        schema = dict(blank.schema)
        return JsonLines(file.name, *top_of(pl.scan_ndjson(head, schema=schema)), file, schema)


@contextmanager
def _naming_the_line(file: File) -> Iterator[None]:
    with guarded(file.name):
        try:
            yield
        except pl.exceptions.PolarsError:
            texts = replace(file, start=0, stop=None).texts()
            for number, line in enumerate(chain.from_iterable(map(bytes.splitlines, texts)), 1):
                with suppress(ValueError, RecursionError):
                    if not line.strip() or isinstance(json.loads(line), dict):
                        continue
                raise InputError(f"Line {number:,} of {file.name} is not a JSON record.") from None
            raise


def _keys(dtype: Any) -> list[str]:
    if isinstance(dtype, pl.Struct):
        return [key for field in dtype.fields for key in (field.name, *_keys(field.dtype))]
    return _keys(dtype.inner) if isinstance(dtype, pl.List) else []


def _whole_records(text: bytes) -> bytes:
    finished = text.endswith(b"\n") or text.rstrip().endswith(b"}")
    return text if finished else text[: text.rfind(b"\n") + 1]


def _shallow(file: File, text: bytes) -> bytes:
    """The JSON, unless it nests so deeply that the parser would crawl or crash."""

    def depth(part: bytes) -> int:
        marks = np.frombuffer(part.translate(_STEPS, _NOT_BRACKETS), np.int8)
        return marks.cumsum().max(initial=0)

    # Brackets in strings do not count, but are slow to leave out.
    if depth(text) > limits.JSON_LEVELS < depth(_JSON_STRING.sub(b"", text)):
        raise InputError(f"{file.name} nests deeper than {limits.JSON_LEVELS} levels, the limit.")
    # Python writes NaN for a missing number, which JSON has no word for.
    return re.sub(rb'(": ?)NaN(?=[,}\n])', rb"\1null", text) if b"NaN" in text else text


def _textual(dtype: Any) -> Any:
    """The same nesting with text at every leaf, so that later records may hold other types."""
    if isinstance(dtype, pl.Struct) and dtype.fields:
        return pl.Struct({field.name: _textual(field.dtype) for field in dtype.fields})
    if isinstance(dtype, pl.List):
        return pl.List(_textual(dtype.inner))
    return pl.String
