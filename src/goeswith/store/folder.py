"""Publishing into a result folder, and opening it.

Each run writes a new `model-*` folder. Replacing `goeswith.json`, which names that folder, is the
one step that makes the run count. The files that people open wait inside it until then.
"""

import json
import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from goeswith.data import InputError, State
from goeswith.store.state import read_state, write_state

FORMAT = 1
MANIFEST = "goeswith.json"
_MODEL = re.compile(r"model-[0-9a-f]{16}")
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


@contextmanager
def publish(folder: str | Path) -> Iterator[Draft]:
    """Yield a draft, which replaces the folder's result only if the block succeeds."""
    from filelock import FileLock

    folder = Path(folder)
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file: name a folder for the result.")
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".goeswith.lock"):
        previous = stamp(folder) if (folder / MANIFEST).exists() else None
        draft = Draft(folder / f"model-{secrets.token_hex(8)}")
        try:
            draft.path.mkdir(mode=0o700)  # it holds purchase histories, and the key to them
            (draft.path / _WAITING).mkdir()
            yield draft
            if previous is None:
                _refuse_to_overwrite(draft)
            _commit(draft)
        finally:
            _settle(folder)


def stamp(folder: str | Path) -> str:
    """The name of the folder's current model. It changes with every run."""
    try:
        manifest = json.loads((Path(folder) / MANIFEST).read_bytes())
        if manifest["format"] > FORMAT:
            raise too_new(folder)
        if _MODEL.fullmatch(manifest["model"]):
            return str(manifest["model"])
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(
            f"{folder} holds no goeswith result: make one with `goeswith discover`."
        ) from None
    except (json.JSONDecodeError, UnicodeDecodeError, KeyError, TypeError):
        pass
    raise InputError(f"{Path(folder) / MANIFEST} is not one that goeswith wrote.")


def read_model(folder: str | Path) -> State:
    name = stamp(folder)
    with suppress(OSError):  # a read-only folder still opens
        _release_waiting(Path(folder) / name)
    try:
        return read_state(Path(folder) / name)
    except (FileNotFoundError, ValueError, EOFError) as error:
        if stamp(folder) != name:  # another run replaced it while it was being read
            return read_model(folder)
        raise damaged(folder) from error


def damaged(folder: str | Path) -> InputError:
    return InputError(f"The result in {folder} is damaged: run `goeswith discover` to remake it.")


def too_new(folder: str | Path) -> InputError:
    return InputError(f"{folder} was written by a newer goeswith: upgrade to open it.")


def _refuse_to_overwrite(draft: Draft) -> None:
    for file in (draft.path / _WAITING).iterdir():
        if (taken := draft.path.parent / file.name).exists():
            raise InputError(f"{taken} is not part of a goeswith result: choose another folder.")


def _commit(draft: Draft) -> None:
    manifest = draft.path / MANIFEST
    manifest.write_text(json.dumps({"format": FORMAT, "model": draft.path.name}), encoding="utf-8")
    for file in filter(Path.is_file, draft.path.rglob("*")):
        with file.open("r+b") as written:
            os.fsync(written.fileno())
    manifest.replace(draft.path.parent / MANIFEST)


def _settle(folder: Path) -> None:
    """Put the current run's files in place, and clear away older and unfinished runs."""
    current = stamp(folder) if (folder / MANIFEST).exists() else None
    for model in folder.iterdir():
        if model.name == current:
            _release_waiting(model)
        elif _MODEL.fullmatch(model.name):
            shutil.rmtree(model, ignore_errors=True)


def _release_waiting(model: Path) -> None:
    for file in (model / _WAITING).glob("*"):
        with suppress(FileNotFoundError):  # a reader moved it first
            file.replace(model.parent / file.name)
