"""JSON Lines, and JSON arrays of records."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from goeswith.data import InputError
from goeswith.ingest import limits
from goeswith.ingest.tables.files import File
from goeswith.ingest.tables.table import CUT_OFF, FLAW, Table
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
                with guarded(self.name):
                    yield as_text(
                        flat(pl.scan_ndjson(_shallow(self.file, whole), schema=self.schema)), wanted
                    )
            if len(whole) < len(text):
                blank = (pl.lit(None, pl.String).alias(str(position)) for position in wanted)
                yield pl.select(*blank, pl.lit(CUT_OFF).alias(FLAW))


def open_json(file: File) -> Table:
    with guarded(file.name):
        if file.opening().lstrip(b"\xef\xbb\xbf \r\n").startswith((b"[", b"{\n", b"{\r")):
            text = file.text()
            return open_frame(
                file.name, pl.read_json(_shallow(file, text), infer_schema_length=None)
            )
        head = _whole_records(next(file.texts(1 << 20)))
        found = pl.scan_ndjson(_shallow(file, head), infer_schema_length=None).collect_schema()
        schema = {name: _textual(dtype) for name, dtype in found.items()}
        return JsonLines(file.name, *top_of(pl.scan_ndjson(head, schema=schema)), file, schema)


def _whole_records(text: bytes) -> bytes:
    finished = text.endswith(b"\n") or text.rstrip().endswith(b"}")
    return text if finished else text[: text.rfind(b"\n") + 1]


def _shallow(file: File, json: bytes) -> bytes:
    """The JSON, unless it nests so deeply that the parser would crawl or crash."""

    def depth(text: bytes) -> int:
        marks = np.frombuffer(text.translate(_STEPS, _NOT_BRACKETS), np.int8)
        return marks.cumsum().max(initial=0)

    # Brackets in strings do not count, but are slow to leave out.
    if depth(json) > limits.JSON_LEVELS < depth(_JSON_STRING.sub(b"", json)):
        raise InputError(f"{file.name} nests deeper than {limits.JSON_LEVELS} levels, the limit.")
    return json


def _textual(dtype: Any) -> Any:
    """The same nesting with text at every leaf, so that later records may hold other types."""
    if isinstance(dtype, pl.Struct) and dtype.fields:
        return pl.Struct({field.name: _textual(field.dtype) for field in dtype.fields})
    return pl.List(_textual(dtype.inner)) if isinstance(dtype, pl.List) else pl.String
