"""From what a caller passes to the tables that it holds."""

import io
import os
import re
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath
from typing import Any, TypeAlias

import polars as pl

from goeswith.data import InputError
from goeswith.ingest.tables.delimited import open_delimited
from goeswith.ingest.tables.files import File, check_unpacked
from goeswith.ingest.tables.json import open_json
from goeswith.ingest.tables.table import Recogniser, Table
from goeswith.ingest.tables.typed import open_frame, open_pandas, open_parquet
from goeswith.ingest.tables.workbook import open_workbook

# A path to a file or folder, a pandas or polars frame, or a list of those.
Source: TypeAlias = Any

_TABLE_NAME = re.compile(
    r"(?![._~]|readme|licen[cs]e|source\.)"
    r".*\.(csv|tsv|tab|txt|dat|inter|item|xlsx|xlsm|xls|ods|parquet|pq|json|jsonl|ndjson|zip)"
    r"(\.(gz|bz2|xz))?",
    re.IGNORECASE,
)
_JSON = re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"')
_JSON_NAME = re.compile(r"\.(json|jsonl|ndjson)(\.\w+)?$", re.IGNORECASE)
_ZIP, _OLD_WORKBOOK, _PARQUET = b"PK\3\4", b"\xd0\xcf\x11\xe0", b"PAR1"
_NOT_TABLES = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|....ftyp|II\*\0|MM\0\*": "a picture or a video",
    rb"%PDF-|\{\\rtf": "a PDF or other document",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table|svg)": "a web page or XML",
    rb"\(\xb5/\xfd|Rar!|7z\xbc\xaf": "an archive that must be unpacked first",
    # UTF-16 has zero bytes too, but it starts with its mark.
    rb"(?!\xff\xfe|\xfe\xff)(?:[^\0-\x08]*+[\0-\x08]){12}": "a binary file",
}


def open_tables(source: Source, recognise: Recogniser, encoding: str | None) -> list[list[Table]]:
    """The tables of each thing named: a folder, workbook or archive may hold several."""
    sources: Sequence[Any] = source if isinstance(source, list | tuple) else [source]
    if not sources:
        raise InputError("The list of files to read is empty.")
    return [list(_tables(one, recognise, encoding)) for one in sources]


def _tables(source: Any, recognise: Recogniser, encoding: str | None) -> Iterator[Table]:
    if isinstance(source, pl.DataFrame | pl.LazyFrame):
        yield open_frame("DataFrame", source)
    elif hasattr(source, "iloc") and hasattr(source, "columns"):
        yield open_pandas("DataFrame", source)
    elif isinstance(source, str | os.PathLike):
        for path in _paths(Path(source).expanduser()):
            yield from _in_file(File(path.absolute(), encoding=encoding), recognise)
    else:
        raise InputError(f"Expected a path or a data frame, not a {type(source).__name__}.")


def _paths(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise InputError(
            f"{path} {'is not a regular file' if path.exists() else 'does not exist'}."
        )
    results = {manifest.parent for manifest in path.rglob("goeswith.json")}
    found = [
        file
        for file in path.rglob("*")
        if file.is_file() and _is_table(file.relative_to(path)) and results.isdisjoint(file.parents)
    ]
    if not found:
        raise InputError(f"The folder {path} holds no CSV, Excel, Parquet or JSON file.")
    return sorted(found, key=_natural)


def _is_table(path: PurePath) -> bool:
    hidden = any(part.startswith((".", "_")) for part in path.parts)
    return not hidden and _TABLE_NAME.fullmatch(path.name) is not None


def _natural(path: PurePath) -> str:
    """Sorts part-2 before part-10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(path))


def _in_file(file: File, recognise: Recogniser) -> list[Table]:
    opening = file.opening()
    if opening.startswith(_ZIP):
        return _in_archive(file, recognise)
    if opening.startswith(_OLD_WORKBOOK):
        return open_workbook(file, recognise)
    if opening.startswith(_PARQUET):
        return [open_parquet(file)]
    for signature, kind in _NOT_TABLES.items():
        if re.match(signature, opening, re.DOTALL):
            raise InputError(f"{file.name} is {kind}, not a CSV, Excel, Parquet or JSON file.")
    json = _JSON.match(opening) or (opening.strip() and _JSON_NAME.search(file.name))
    return [open_json(file) if json else open_delimited(file, recognise)]


def _in_archive(file: File, recognise: Recogniser) -> list[Table]:
    """Workbooks are zip archives too."""
    try:
        with zipfile.ZipFile(io.BytesIO(file.whole()) if file.packed else file.path) as archive:
            members = archive.infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise InputError(f"Cannot read {file.name}: it is damaged or cut short.") from None
    names = [PurePath(member.filename) for member in members]
    workbook = any(name.stem == "workbook" or str(name) == "content.xml" for name in names)
    size, packed = sum(m.file_size for m in members), sum(m.compress_size for m in members)
    check_unpacked(file.name, size, packed, whole=workbook)
    if workbook:
        return open_workbook(file, recognise)
    tables = sorted(filter(_is_table, names), key=_natural)
    if file.packed or not tables:
        raise InputError(f"The archive {file.name} holds no CSV, Excel, Parquet or JSON file.")
    inside = (File(file.path, name.as_posix(), file.encoding) for name in tables)
    return [table for member in inside for table in _in_file(member, recognise)]
