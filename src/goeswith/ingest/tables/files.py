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

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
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

    def text(self) -> bytes:
        """All of it, in UTF-8, with Unix line ends."""
        return self._plain(self.whole())

    def texts(self, size: int | None = None) -> Iterator[bytes]:
        """The same, in blocks of whole rows."""
        return map(self._plain, self._blocks(size or BLOCK_BYTES))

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

    def _plain(self, block: bytes) -> bytes:
        text = block if block.isascii() else self._as_utf8(block)
        return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text

    def _as_utf8(self, block: bytes) -> bytes:
        from charset_normalizer import from_bytes

        # With next to no text to judge, it takes the first encoding that fits, instead of the one
        # that looks likeliest: by looks, "£2 €3" in UTF-8 is Windows-1252.
        judged = _without_cut_letter(block)
        match = from_bytes(
            judged,
            cp_isolation=[self.encoding] if self.encoding else _ENCODINGS,
            steps=1,
            chunk_size=1,
            threshold=100,
            preemptive_behaviour=False,
        ).best()
        if match is None:
            raise InputError(
                f"{self.name} is not text in {self.encoding or 'UTF-8, UTF-16 or Windows-1252'}: "
                "save it as UTF-8, or name its encoding.",
                options={"encoding": ["NAME"]},
            )
        text = (
            judged
            if match.encoding == "utf_8"
            else block.decode(match.encoding, "replace").encode()
        )
        return text.removeprefix(codecs.BOM_UTF8)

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


def _without_cut_letter(block: bytes) -> bytes:
    """A download can stop inside a UTF-8 letter, which must not change how the rest is read."""
    whole = block.endswith(b"\n") or b"\0" in block[:4]
    return block if whole else block[:-3] + re.sub(rb"[\xc2-\xf4][\x80-\xbf]*$", b"", block[-3:])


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
