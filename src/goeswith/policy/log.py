"""A result folder's decisions, stock updates and settings, in SQLite.

Decisions are a log that only grows. A field's value is its latest row, so edits to different fields
never collide and an overwritten value can still be looked up.
"""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from math import isnan
from pathlib import Path
from typing import Any

from goeswith import store
from goeswith.data import Catalogue, InputError
from goeswith.policy.decisions import Decision, Decisions
from goeswith.store.folder import DECISIONS

FORMAT = 2

# The tables that each format added.
_TABLES = {
    1: (
        "changes (revision INTEGER PRIMARY KEY, bundle TEXT NOT NULL, field TEXT NOT NULL, "
        "value TEXT NOT NULL, time TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP)",
        "stock (item TEXT PRIMARY KEY, units REAL NOT NULL, result TEXT NOT NULL)",
    ),
    2: ("settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",),
}


class DecisionLog:
    """One transaction on a result folder's decisions."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    @classmethod
    @contextmanager
    def open(
        cls, folder: Path, *, write: bool = False, expected: bool = False
    ) -> Iterator["DecisionLog"]:
        """Writers take turns, and what they wrote is on disk when the block ends.

        `expected` says that the result has decisions, so that no file means a loss.
        """
        path = folder / DECISIONS
        if expected and not (path.exists() and path.stat().st_size):
            raise _lost(path)
        try:
            # Reading must work in a folder that is missing or can't be written to.
            place = path if write or path.exists() else ":memory:"
            with closing(sqlite3.connect(place, timeout=30, isolation_level=None)) as connection:
                connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                (version,) = connection.execute("PRAGMA user_version").fetchone()
                if version > FORMAT:
                    raise store.too_new(path)
                for newer in range(version + 1, FORMAT + 1):
                    for table in _TABLES[newer]:
                        connection.execute(f"CREATE {'' if write else 'TEMP'} TABLE {table}")
                    if write:
                        connection.execute(f"PRAGMA user_version = {newer}")
                yield cls(connection)
                connection.execute("COMMIT")
        except sqlite3.DatabaseError as error:
            raise InputError(f"The decisions in {path} can't be used: {error}.") from None

    @staticmethod
    def stamp(folder: Path) -> tuple[int, int] | None:
        """Changes with each write, and takes microseconds to read."""
        try:
            status = (folder / DECISIONS).stat()
        except FileNotFoundError:
            return None
        return status.st_mtime_ns, status.st_size

    def decisions(self, catalogue: Catalogue | None = None, result: str = "") -> Decisions:
        """All that stands, for the result that has this catalogue and stamp."""
        bundles: dict[str, Decision] = {}
        latest = "SELECT bundle, field, value, max(revision) FROM changes GROUP BY bundle, field"
        for bundle, name, value, revision in self._connection.execute(f"{latest} ORDER BY 4"):
            decision = bundles.setdefault(bundle, Decision())
            decision.values[name], decision.revisions[name] = json.loads(value), revision
        edits = "SELECT bundle, value FROM changes WHERE field = 'products' ORDER BY revision"
        for bundle, value in self._connection.execute(edits):
            bundles[bundle].product_sets.append(tuple(json.loads(value)))
        settings = self._connection.execute("SELECT name, value FROM settings")
        return Decisions(
            bundles,
            self._stock(catalogue, result),
            {name: json.loads(value) for name, value in settings},
        )

    def record(self, bundle: str, values: Mapping[str, Any]) -> None:
        self._connection.executemany(
            "INSERT INTO changes (bundle, field, value) VALUES (?, ?, ?)",
            [(bundle, name, json.dumps(value)) for name, value in values.items()],
        )

    def record_settings(self, settings: Mapping[str, Any]) -> None:
        self._connection.executemany(
            "INSERT OR REPLACE INTO settings VALUES (?, ?)",
            [(name, json.dumps(value)) for name, value in settings.items()],
        )

    def record_stock(self, units: Mapping[str, float]) -> None:
        """An update stands until a run's products file gives a figure for that product."""
        self._connection.executemany(
            "INSERT OR REPLACE INTO stock VALUES (?, ?, '')", units.items()
        )

    def merge(self, before: Decisions, after: Decisions, catalogue: Catalogue) -> None:
        """Record what changed from `before` to `after`, and what only `after` has.

        Whatever else has been recorded here in the meantime stands.
        """
        here = self.decisions(catalogue)
        for id_, decision in after.bundles.items():
            known = here.bundles.get(id_, Decision()).values
            self.record(id_, {n: value for n, value in decision.values.items() if n not in known})
        self.record_settings(_news(before.settings, after.settings, here.settings))
        self.record_stock(_news(before.stock, after.stock, here.stock))
        replaced = [update for update in before.stock.items() if update[0] not in after.stock]
        self._connection.executemany("DELETE FROM stock WHERE item = ? AND units = ?", replaced)

    def _stock(self, catalogue: Catalogue | None, result: str) -> dict[str, float]:
        # In format 1 an update named its result, and a later result's own figure replaced it.
        def replaced(item: str, then: str) -> bool:
            if then in ("", result) or catalogue is None or item not in catalogue.ids:
                return False
            return not isnan(catalogue.stock[catalogue.ids.number(item)])

        stored = self._connection.execute("SELECT item, units, result FROM stock ORDER BY rowid")
        return {item: units for item, units, then in stored if not replaced(item, then)}


def _news(
    before: Mapping[str, Any], after: Mapping[str, Any], here: Mapping[str, Any]
) -> dict[str, Any]:
    return {key: now for key, now in after.items() if now != before.get(key) or key not in here}


def _lost(path: Path) -> InputError:
    if path.exists():
        return InputError(
            f"{path} is empty, so your decisions are missing: restore it from a backup, or delete "
            "it and run `goeswith discover` to go on without them."
        )
    return InputError(
        f"{path} is missing, and your decisions with it: copy it back, or run `goeswith discover` "
        "to go on without them."
    )
