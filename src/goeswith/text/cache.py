"""Title vectors kept on disk between runs."""

import os
import sqlite3
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from hashlib import blake2b
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from goeswith.data import Floats
from goeswith.workers import in_runs

Batch = tuple[str, ...]

_KEYS_PER_QUERY = 900  # below SQLite's smallest limit on parameters


def cache_folder() -> Path:
    """Where goeswith keeps what it can always make again."""
    return Path(os.environ.get("GOESWITH_CACHE") or user_cache_path("goeswith"))


class VectorCache:
    """One SQLite file for each encoder. A cache that can't be used costs time, never the run."""

    def __init__(self, name: str) -> None:
        self._name = name

    def vectors(
        self, batches: list[Batch], encode: Callable[[list[Batch]], Iterable[Floats]]
    ) -> Floats:
        """A float16 vector for each text, calling `encode` once, for the batches that are new."""
        keys = {batch: _key("\n".join(batch)) for batch in batches}
        found: dict[int, bytes] = {}
        with suppress(OSError, sqlite3.Error):
            found = self._read(list(keys.values()))
        if missing := [batch for batch, key in keys.items() if key not in found]:
            fresh = {
                keys[b]: rows.tobytes() for b, rows in zip(missing, encode(missing), strict=True)
            }
            with suppress(OSError, sqlite3.Error), closing(self._connect()) as db, db:
                db.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", sorted(fresh.items()))
            found |= fresh
        joined = b"".join(found[keys[batch]] for batch in batches)
        return np.frombuffer(joined, np.float16).reshape(sum(map(len, batches)), -1)

    def _read(self, keys: list[int]) -> dict[int, bytes]:
        found: dict[int, bytes] = {}
        with closing(self._connect()) as db:
            for some in in_runs(keys, _KEYS_PER_QUERY):
                marks = ",".join("?" * len(some))
                found.update(db.execute(f"SELECT * FROM vectors WHERE key IN ({marks})", some))
        return found

    def _connect(self) -> sqlite3.Connection:
        cache_folder().mkdir(parents=True, exist_ok=True)
        db = sqlite3.connect(cache_folder() / f"{self._name}.sqlite", timeout=30)
        db.execute("CREATE TABLE IF NOT EXISTS vectors (key INTEGER PRIMARY KEY, vector BLOB)")
        return db


def _key(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), "little", signed=True)
