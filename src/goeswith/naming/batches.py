"""Many small questions to a language model, in a few requests, each asked once ever."""

import re
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from hashlib import blake2b

from goeswith.text.cache import cache_folder
from goeswith.workers import in_runs

TOKENS_PER_ANSWER = 60
_NUMBERED = re.compile(r"^\W*(\d{1,4})\s*[.:)]\**\s*(.+)$", re.MULTILINE)


class Batches:
    """`ask` takes instructions, a question and a limit in tokens. It gives "" on a failure."""

    def __init__(self, ask: Callable[[str, str, int], str], model: str) -> None:
        self._ask, self._model = ask, model

    def answers(self, instructions: str, questions: Sequence[str], size: int) -> dict[str, str]:
        """The model's line for each question that it answered, now or in an earlier run."""
        keys = {question: self._key(instructions, question) for question in questions}
        found: dict[str, str] = {}
        # A cache that can't be used costs time, never the run.
        with suppress(OSError, sqlite3.Error), closing(_connect()) as db:
            for question, key in keys.items():
                if row := db.execute("SELECT answer FROM answers WHERE key = ?", [key]).fetchone():
                    found[question] = row[0]
        for batch in in_runs([question for question in keys if question not in found], size):
            lines = "\n".join(f"{number}. {text}" for number, text in enumerate(batch, 1))
            answer = self._ask(instructions, lines, TOKENS_PER_ANSWER * len(batch))
            numbered = [(int(number), text.strip()) for number, text in _NUMBERED.findall(answer)]
            # Lines that are not numbered as the questions were may answer any of them.
            if [number for number, _ in numbered] != list(range(1, len(batch) + 1)):
                break
            fresh = {question: text for question, (_, text) in zip(batch, numbered, strict=True)}
            with suppress(OSError, sqlite3.Error), closing(_connect()) as db, db:
                rows = [(keys[question], text) for question, text in fresh.items()]
                db.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?)", rows)
            found |= fresh
        return found

    def _key(self, instructions: str, question: str) -> bytes:
        return blake2b(
            repr((self._model, instructions, question)).encode(), digest_size=16
        ).digest()


def _connect() -> sqlite3.Connection:
    cache_folder().mkdir(parents=True, exist_ok=True)
    db = sqlite3.connect(cache_folder() / "language-model.sqlite", timeout=30)
    db.execute("CREATE TABLE IF NOT EXISTS answers (key BLOB PRIMARY KEY, answer TEXT)")
    return db
