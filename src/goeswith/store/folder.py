"""Publishing into a result folder, and opening it.

Each run writes a new `model-*` folder. Replacing `goeswith.json`, which names that folder, is the
one step that makes the run count. The files that people open wait inside it until then.
"""

import errno
import json
import os
import re
import secrets
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

from goeswith.data import InputError, State
from goeswith.store.replacing import writing
from goeswith.store.state import read_state, write_state

FORMAT = 2  # format 1 has no checksums, and has no decisions file until one is made
MANIFEST = "goeswith.json"
DECISIONS = "decisions.sqlite"
LISTING = "bundles.json"
_CHECKSUMS = "checksums.json"
_MODEL = re.compile(r"model-[0-9a-f]{16}")
_DRAFT = re.compile(r"draft-[0-9a-f]{16}")
_WAITING = "waiting"


@dataclass(frozen=True)
class Draft:
    """A result that is being written."""

    path: Path

    def file(self, name: str) -> Path:
        """Where to write a file that is to appear at the top of the result folder."""
        return self.path / _WAITING / name

    def write_model(self, state: State) -> None:
        write_state(self.path, state)


@dataclass(frozen=True)
class Saved:
    """One run's model, as it was published."""

    stamp: str
    format: int
    state: State
    listing: bytes | None  # its own copy of the list, which nobody moves or edits


class NewerFormatError(InputError):
    """Nothing that a newer goeswith wrote is opened, mended or replaced."""


@contextmanager
def publish(folder: str | Path) -> Iterator[Draft]:
    """Yield a draft, which replaces the folder's result only if the block succeeds."""
    from filelock import FileLock

    folder = Path(folder)
    check_room(folder)
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".goeswith.lock"):
            draft = Draft(folder / f"draft-{secrets.token_hex(8)}")
            try:
                draft.path.mkdir(mode=0o700)  # it holds purchase histories, and the key to them
                (draft.path / _WAITING).mkdir()
                yield draft
                _commit(draft)
            finally:
                shutil.rmtree(draft.path, ignore_errors=True)
            _settle(folder)


def check_room(folder: Path, size: int = 0) -> None:
    """Refuse a folder that can't take a result of about so many bytes, without making it."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file: name a folder for the result.")
    if (folder / MANIFEST).exists():
        try:
            stamp(folder)
        except InputError as error:
            if isinstance(error, NewerFormatError) or not holds_result(folder):
                raise
    nearest = next(place for place in (folder, *folder.resolve().parents) if place.exists())
    with writing(folder), TemporaryFile(dir=nearest):
        if shutil.disk_usage(nearest).free <= size:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def holds_result(folder: Path) -> bool:
    """Whether a run has been published here, even if only a part of it is left."""
    return bool(_models(folder)) or (folder / DECISIONS).exists()


def is_reserved(name: str) -> bool:
    """Whether a name at the top of a result folder is that of its model or its decisions."""
    return name.lower().startswith((MANIFEST, DECISIONS)) or bool(_MODEL.fullmatch(name))


def stamp(folder: str | Path) -> str:
    """The name of the folder's current model. It changes with every run."""
    return _manifest(Path(folder))[0]


def read(folder: Path) -> Saved:
    name, version = _manifest(folder)
    with suppress(OSError):  # a read-only folder still opens
        _release_waiting(folder / name)
    saved = _intact(folder / name, version)
    if stamp(folder) != name:  # another run replaced it while it was being read
        return read(folder)
    if not saved:
        raise damaged(folder)
    return saved


def salvage(folder: Path) -> Saved | None:
    """The current model or, in a damaged folder, the latest one that is whole."""
    try:
        return read(folder)
    except NewerFormatError:
        raise
    except InputError:
        models = sorted(_models(folder), key=lambda model: -model.stat().st_mtime)
    found = (_intact(model, FORMAT if (model / _CHECKSUMS).exists() else 1) for model in models)
    return next(filter(None, found), None)


def damaged(folder: str | Path) -> InputError:
    return InputError(f"The result in {folder} is damaged: run `goeswith discover` to remake it.")


def too_new(place: str | Path) -> InputError:
    return NewerFormatError(f"{place} was written by a newer goeswith: upgrade to open it.")


def _manifest(folder: Path) -> tuple[str, int]:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] > FORMAT:
            raise too_new(folder)
        if _MODEL.fullmatch(manifest["model"]):
            return manifest["model"], manifest["format"]
    except (FileNotFoundError, NotADirectoryError):
        if not _models(folder):
            raise InputError(
                f"{folder} holds no goeswith result: make one with `goeswith discover`."
            ) from None
    except (json.JSONDecodeError, UnicodeDecodeError, KeyError, TypeError):
        pass
    if holds_result(folder):
        raise damaged(folder)
    raise InputError(f"{folder / MANIFEST} is not one that goeswith wrote.")


def _intact(model: Path, version: int) -> Saved | None:
    try:
        if version > 1 and not (
            json.loads((model / _CHECKSUMS).read_bytes()).items() <= _checksums(model).items()
        ):
            return None
        listing = (model / LISTING).read_bytes() if (model / LISTING).exists() else None
        return Saved(model.name, version, read_state(model), listing)
    except (FileNotFoundError, ValueError, EOFError):
        return None


def _checksums(model: Path) -> dict[str, int]:
    sums = {}
    for file in filter(Path.is_file, model.iterdir()):
        with file.open("rb") as content:
            sums[file.name] = 0
            while block := content.read(2**20):
                sums[file.name] = zlib.crc32(block, sums[file.name])
    return sums


def _models(folder: Path) -> list[Path]:
    return [path for path in folder.glob("model-*") if _MODEL.fullmatch(path.name)]


def _commit(draft: Draft) -> None:
    model = draft.path.with_name(draft.path.name.replace("draft", "model"))
    (draft.path / _CHECKSUMS).write_text(json.dumps(_checksums(draft.path)), encoding="utf-8")
    manifest = json.dumps({"format": FORMAT, "model": model.name})
    (draft.path / MANIFEST).write_text(manifest, encoding="utf-8")
    for file in filter(Path.is_file, draft.path.rglob("*")):
        with file.open("r+b") as written:
            os.fsync(written.fileno())
    draft.path.rename(model)
    (model / MANIFEST).replace(model.parent / MANIFEST)


def _settle(folder: Path) -> None:
    """Put the current run's files in place, and clear away older and unfinished runs."""
    current = stamp(folder)
    _release_waiting(folder / current)
    for path in folder.iterdir():
        if path.name != current and (_MODEL.fullmatch(path.name) or _DRAFT.fullmatch(path.name)):
            shutil.rmtree(path, ignore_errors=True)


def _release_waiting(model: Path) -> None:
    for file in (model / _WAITING).glob("*"):
        with suppress(FileNotFoundError):  # a reader moved it first
            file.replace(model.parent / file.name)
