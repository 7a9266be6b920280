"""Writing one file whole or not at all."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from goeswith.data import InputError


@contextmanager
def writing(place: Path) -> Iterator[None]:
    """Turn a full or read-only disk into a sentence."""
    try:
        yield
    except OSError as error:
        # NumPy reports a short write with no errno.
        cause = (error.strerror or "no space left on device").lower()
        raise InputError(f"Can't write to {place}: {cause}.") from None


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a new file, which takes the place of `path` only if the block succeeds."""
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a file: name a file to write.")
    target = path.resolve()
    draft = target.with_name(f".goeswith-{secrets.token_hex(8)}")
    with writing(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        file = draft.open("xb")
        try:
            with file:
                if target.exists():
                    draft.chmod(target.stat().st_mode)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
