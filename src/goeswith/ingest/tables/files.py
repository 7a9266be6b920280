"""Files as blocks of UTF-8 text, whether plain, compressed or in a zip archive."""

import bz2
import codecs
import gzip
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

from goeswith.data import InputError
from goeswith.ingest import limits

BLOCK_BYTES = 4 << 20  # parsed at one time
PIECE_BYTES = 64 << 20  # given to one worker

# Other encodings of one byte a letter cannot be told from Windows-1252 with certainty.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252", "gb18030", "cp932"]
_ASCII = bytes(range(128))
_UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_LONGEST_QUOTED = 1 << 20
UNREADABLE = (EOFError, OSError, RuntimeError, lzma.LZMAError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True)
class File:
    """A file or a member of a zip archive, or a stretch of one that holds whole rows."""

    path: Path
    member: str | None = None
    encoding: str | None = None
    start: int = 0
    stop: int | None = None

    @property
    def name(self) -> str:
        return Path(self.member or self.path).name

    @property
    def packed(self) -> bool:
        with self._open() as (_, packed):
            return packed is not None

    def opening(self) -> bytes:
        """The first bytes, unpacked."""
        with self._open() as (stream, _):
            return stream.read(1024)

    def whole(self) -> bytes:
        with self._open() as (stream, packed):
            return self._rest(stream, packed)

    def texts(self, size: int | None = None, whole: bool = False) -> Iterator[bytes]:
        """Blocks of whole rows, in UTF-8, with Unix line ends."""
        encoding = self.encoding
        for block in [self.whole()] if whole else self._blocks(size or BLOCK_BYTES):
            if not block.isascii() or self.encoding:
                encoding = encoding or _encoding_of(block)
                try:  # A download may stop inside a letter, which this decoder leaves out.
                    text = codecs.getincrementaldecoder(encoding)().decode(block)
                except UnicodeError:
                    raise unreadable_text(self.name) from None
                block = text.removeprefix("\ufeff").encode(errors="replace")
            yield block.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in block else block

    def pieces(self) -> list["File"]:
        """Stretches that workers can read apart. A compressed file cannot be split."""
        if self.packed or self.path.stat().st_size <= 2 * PIECE_BYTES:
            return [self]
        pieces, start = [], 0
        for size in map(len, self._blocks(PIECE_BYTES)):
            pieces.append(replace(self, start=start, stop=start + size))
            start += size
        return pieces

    def _blocks(self, size: int) -> Iterator[bytes]:
        with self._open() as (stream, packed):
            if stream.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
                stream.seek(0)
                yield self._rest(stream, packed)  # its line ends are not single bytes
                return
            stream.seek(self.start)
            while block := stream.read(size):
                block += self._rest_of_row(stream, block)
                if packed:
                    check_unpacked(self.name, stream.tell(), packed())
                if self.stop is not None and stream.tell() >= self.stop:
                    yield block[: len(block) - (stream.tell() - self.stop)]
                    return
                yield block

    def _rest_of_row(self, stream: IO[bytes], block: bytes) -> bytes:
        """Read on to a line end outside quotes. A bare inch mark never closes, so give up."""
        lines = [stream.readline(limits.ROW_BYTES)]
        if len(lines[0]) == limits.ROW_BYTES:
            raise InputError(
                f"{self.name} has a line of over {limits.ROW_BYTES >> 20} MB, which is the limit."
            )
        quotes, size = (block.count(b'"') if b'"' in block else 0) + lines[0].count(b'"'), 0
        while quotes % 2 and size < _LONGEST_QUOTED and (line := stream.readline(limits.ROW_BYTES)):
            lines.append(line)
            quotes, size = quotes + line.count(b'"'), size + len(line)
        return b"".join(lines)

    def _rest(self, stream: IO[bytes], packed: Callable[[], int] | None) -> bytes:
        blocks = []
        while block := stream.read(BLOCK_BYTES):
            blocks.append(block)
            check_unpacked(self.name, stream.tell(), packed() if packed else stream.tell(), True)
        return b"".join(blocks)

    @contextmanager
    def _open(self) -> Iterator[tuple[IO[bytes], Callable[[], int] | None]]:
        """The unpacked stream and, if it is compressed, how many packed bytes it has used."""
        try:
            with ExitStack() as stack:
                raw = stack.enter_context(self.path.open("rb"))
                stream: IO[bytes] = raw
                if self.member:
                    stream = stack.enter_context(zipfile.ZipFile(raw).open(self.member))
                opening = stream.read(8)
                stream.seek(0)
                for magic, unpack in _UNPACKERS.items():
                    if re.match(magic, opening):
                        stream = stack.enter_context(unpack(stream))
                first = raw.tell()
                yield stream, None if stream is raw else lambda: raw.tell() - first
        except UNREADABLE as error:
            why = getattr(error, "strerror", None) or "it is damaged, cut short or locked"
            raise InputError(f"Cannot read {self.name}: {why.lower()}.") from None


def _encoding_of(block: bytes) -> str:
    import chardet

    return chardet.detect(block.lstrip(_ASCII), include_encodings=_ENCODINGS)["encoding"] or "utf-8"


def unreadable_text(name: str) -> InputError:
    message = f"{name} is not in a text encoding that is known: save it as UTF-8, or name its own."
    return InputError(message, options={"encoding": ["NAME"]})


def check_unpacked(name: str, size: int, packed: int, whole: bool = False) -> None:
    if size > limits.most_unpacked(packed):
        raise InputError(
            f"{name} unpacks to over {limits.most_unpacked(packed) >> 20:,} MB, far more than "
            "an export of its size would: unpack it yourself if it is sound."
        )
    if whole and size > limits.WHOLE_FILE_BYTES:
        raise InputError(
            f"{name} holds over {limits.WHOLE_FILE_BYTES >> 30} GB, the limit for its format: "
            "save it as UTF-8 CSV or Parquet."
        )
