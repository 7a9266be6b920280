"""The owner's decisions and stock updates, in SQLite.

Decisions are a log that only grows. A field's value is its latest row, so edits to different fields
never collide and an overwritten value can still be looked up.
"""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from math import isnan
from pathlib import Path
from typing import Any

from goeswith.data import Catalogue, GoeswithError, InputError
from goeswith.review.entry import Status

FILE = "decisions.sqlite"
FORMAT = 1

_TABLES = (
    "changes (revision INTEGER PRIMARY KEY, bundle TEXT NOT NULL, field TEXT NOT NULL, "
    "value TEXT NOT NULL, time TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP)",
    "stock (item TEXT PRIMARY KEY, units REAL NOT NULL, result TEXT NOT NULL)",
)


class ConflictError(GoeswithError):
    """Someone else changed the same thing first."""


@dataclass
class Decision:
    """All that is recorded about one bundle.

    "status", "products" (titles by id), "name", "intent" and "price" are the owner's choices, with
    None for one they took back. "first" is the ids that the bundle was proposed with, and
    "suggested" holds what stands wherever they made no choice.
    """

    values: dict[str, Any] = field(default_factory=dict)
    revisions: dict[str, int] = field(default_factory=dict)

    @property
    def revision(self) -> int:
        return max(self.revisions.values(), default=0)

    @property
    def status(self) -> Status:
        return self.values.get("status", "proposed")

    @property
    def kept(self) -> bool:
        """Approved or edited, so that it outlives the list that proposed it."""
        edited = any(self.values.get(name) for name in ("products", "name", "intent", "price"))
        return self.status == "approved" or (edited and self.status == "proposed")

    @property
    def current(self) -> dict[str, Any]:
        chosen = {name: value for name, value in self.values.items() if value is not None}
        return self.values["suggested"] | chosen


class Decisions:
    """One transaction on a result folder's decisions."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    @classmethod
    @contextmanager
    def open(cls, folder: Path, *, write: bool = False) -> Iterator["Decisions"]:
        """Writers take turns, and what they wrote is on disk when the block ends."""
        path = folder / FILE
        try:
            # Reading must work in a folder that is missing or can't be written to.
            place = path if write or path.exists() else ":memory:"
            with closing(sqlite3.connect(place, timeout=30, isolation_level=None)) as connection:
                connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                (version,) = connection.execute("PRAGMA user_version").fetchone()
                if version > FORMAT:
                    raise InputError(f"{path} was written by a newer goeswith: upgrade to use it.")
                if not version:
                    for table in _TABLES:
                        connection.execute(f"CREATE {'' if write else 'TEMP'} TABLE {table}")
                    if write:
                        connection.execute(f"PRAGMA user_version = {FORMAT}")
                yield cls(connection)
                connection.execute("COMMIT")
        except sqlite3.DatabaseError as error:
            raise InputError(f"The decisions in {path} can't be used: {error}.") from None

    @staticmethod
    def stamp(folder: Path) -> tuple[int, int] | None:
        """Changes with each write, and takes microseconds to read."""
        try:
            status = (folder / FILE).stat()
        except FileNotFoundError:
            return None
        return status.st_mtime_ns, status.st_size

    def by_bundle(self) -> dict[str, Decision]:
        """In the order in which the bundles were first touched."""
        decisions: dict[str, Decision] = {}
        latest = "SELECT bundle, field, value, max(revision) FROM changes GROUP BY bundle, field"
        for bundle, name, value, revision in self._connection.execute(f"{latest} ORDER BY 4"):
            decision = decisions.setdefault(bundle, Decision())
            decision.values[name], decision.revisions[name] = json.loads(value), revision
        return decisions

    def record(self, bundle: str, values: Mapping[str, Any]) -> None:
        self._connection.executemany(
            "INSERT INTO changes (bundle, field, value) VALUES (?, ?, ?)",
            [(bundle, name, json.dumps(value)) for name, value in values.items()],
        )

    def stock(self, catalogue: Catalogue, result: str | None) -> dict[str, float]:
        """The updates that still stand. A later result's own figure replaces an earlier update."""
        stored = self._connection.execute("SELECT item, units, result FROM stock ORDER BY rowid")
        rows = [row for row in stored if row[0] in catalogue.ids]
        own = catalogue.stock[catalogue.ids.numbers(row[0] for row in rows)].tolist()
        return {
            item: units
            for (item, units, then), figure in zip(rows, own, strict=True)
            if then == result or isnan(figure)
        }

    def record_stock(self, units: Mapping[str, float], result: str) -> None:
        self._connection.executemany(
            "INSERT OR REPLACE INTO stock VALUES (?, ?, ?)",
            [(item, count, result) for item, count in units.items()],
        )
