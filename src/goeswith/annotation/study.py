"""A study's folder and its SQLite file."""

import json
import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any, Self

from goeswith.annotation.labels import Answer, load_answer
from goeswith.annotation.settings import Settings
from goeswith.data import GoeswithError, InputError

FORMAT = 1
FILE = "study.sqlite"
IMAGES = "images"


@dataclass(frozen=True)
class Product:
    id: str
    title: str
    category: str = ""
    image: str = ""  # a web address, or a file name in the study's images folder

    @property
    def has_local_image(self) -> bool:
        return bool(self.image) and "/" not in self.image


@dataclass(frozen=True, kw_only=True)
class StudySession:
    id: int
    items: tuple[str, ...]
    shopper: int | None = None
    day: int | None = None
    bundle: str | None = None
    honeypot: bool = False
    batch: int | None = None
    truth: Answer | None = None


class Study:
    """An open study. Threads may share it, and other processes may open the same folder."""

    def __init__(self, folder: Path, *, new: bool = False) -> None:
        self.folder = folder
        if not new and not (folder / FILE).is_file():
            raise InputError(f"{folder} is not a study: make one with `goeswith annotate new`.")
        self._lock = threading.RLock()
        self._db = sqlite3.connect(
            folder / FILE, timeout=30, isolation_level=None, check_same_thread=False
        )
        self._db.row_factory = sqlite3.Row
        try:
            self._prepare(new)
        except BaseException:
            self._db.close()
            raise

    def _prepare(self, new: bool) -> None:
        if new:
            self._db.executescript(files(__package__).joinpath("schema.sql").read_text("utf-8"))
            self.run(f"PRAGMA user_version = {FORMAT}")
        found = self.value("PRAGMA user_version")
        if found > FORMAT:
            raise InputError(
                f"The study in {self.folder} has format {found}, and this goeswith reads "
                f"format {FORMAT}: upgrade goeswith."
            )
        if found < FORMAT:
            raise InputError(f"{self.folder / FILE} is not a goeswith study.")
        for setting in ("journal_mode = WAL", "synchronous = NORMAL", "foreign_keys = ON"):
            self.run(f"PRAGMA {setting}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()

    def run(self, sql: str, *parameters: object) -> list[sqlite3.Row]:
        with self._lock:
            try:
                return self._db.execute(sql, parameters).fetchall()
            except sqlite3.DatabaseError as error:
                raise GoeswithError(f"{self.folder / FILE} cannot be used: {error}.") from error

    def value(self, sql: str, *parameters: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.run(sql, *parameters)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Keep all of the block's changes or none, with no other writer in between."""
        with self._lock:
            self.run("BEGIN IMMEDIATE")
            with self._db:
                yield

    def flush(self) -> None:
        """Make all commits safe from a power cut; they already outlive a killed process.

        SQLite can do this in each commit, but then every worker waits for every other's disk write.
        """
        with (self.folder / f"{FILE}-wal").open("r+b") as log:
            os.fsync(log)

    def fact(self, name: str) -> Any:
        return json.loads(self.value("SELECT value FROM facts WHERE name = ?", name) or "null")

    def record(self, name: str, value: Any) -> None:
        self.run("REPLACE INTO facts VALUES (?, ?)", name, json.dumps(value))

    @property
    def settings(self) -> Settings:
        return Settings.model_validate_json(
            self.value("SELECT value FROM facts WHERE name = 'settings'")
        )

    @cached_property
    def products(self) -> dict[str, Product]:
        return {row["id"]: Product(*row) for row in self.run("SELECT * FROM products")}

    @cached_property
    def _type_paths(self) -> dict[str, list[str]]:
        return self.fact("types") or {}

    def path_of(self, product: Product) -> list[str]:
        """Its categories from the root down, or the product types that stand in for them."""
        categories = product.category.split(" > ") if product.category else []
        return self._type_paths.get(product.id) or categories

    def sessions(self, where: str = "true", *parameters: object) -> list[StudySession]:
        return [
            StudySession(
                **{name: row[name] for name in ("id", "shopper", "day", "bundle", "batch")},
                items=tuple(json.loads(row["items"])),
                honeypot=bool(row["honeypot"]),
                truth=row["truth"] and load_answer(row["truth"]),
            )
            for row in self.run(f"SELECT * FROM sessions WHERE {where} ORDER BY id", *parameters)
        ]

    @property
    def waiting(self) -> int:
        """How many sessions no batch has taken yet."""
        return self.value("SELECT count(*) FROM sessions WHERE batch IS NULL AND NOT honeypot")

    @property
    def skipped_honeypots(self) -> set[int]:
        """Those that the owner has seen, and found no clear answer to."""
        return set(self.fact("skipped") or ())

    def answers(self) -> dict[int, list[Answer]]:
        """Each session's accepted answers, earliest first. Honeypots are left out."""
        rows = self.run(
            """SELECT session, bundles FROM answers
            JOIN tasks ON tasks.id = task JOIN sessions ON sessions.id = session
            WHERE NOT honeypot AND verdict = 'accepted' ORDER BY session, task"""
        )
        answers: dict[int, list[Answer]] = {}
        for session, bundles in rows:
            answers.setdefault(session, []).append(load_answer(bundles))
        return answers

    def recount(self, where: str = "true", *parameters: object) -> None:
        """Work out again how many more workers these sessions need."""
        self.run(
            f"""UPDATE sessions SET wanted = ? - (
                SELECT count(*) FROM answers JOIN tasks ON tasks.id = task
                WHERE session = sessions.id AND verdict IN ('open', 'accepted'))
            WHERE batch IS NOT NULL AND {where}""",
            self.settings.workers_per_session,
            *parameters,
        )

    def recount_task(self, task: int) -> None:
        self.recount("id IN (SELECT session FROM answers WHERE task = ?)", task)
