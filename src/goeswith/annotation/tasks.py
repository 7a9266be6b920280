"""Handing tasks to workers and taking their answers."""

import json
import secrets
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from random import Random

from goeswith.annotation.labels import Answer, dump_answer, load_answer
from goeswith.annotation.quality import Verdict
from goeswith.annotation.settings import TASK_SESSIONS
from goeswith.annotation.study import Study
from goeswith.annotation.verdicts import judge

# A worker is never given a session again, unless they walked away from it.
_UNSEEN = """NOT EXISTS (
    SELECT 1 FROM answers JOIN tasks ON tasks.id = task
    WHERE session = sessions.id AND worker = ? AND verdict != 'abandoned')"""


@dataclass(frozen=True)
class Question:
    """All that a worker may know about a session."""

    items: tuple[str, ...]
    answer: Answer | None


@dataclass(frozen=True, kw_only=True)
class Task:
    id: int
    ticket: str
    worker: str
    verdict: Verdict
    questions: list[Question]
    has_feedback: bool

    @property
    def answered(self) -> int:
        return sum(question.answer is not None for question in self.questions)

    @property
    def finished(self) -> bool:
        return self.answered == len(self.questions)


def new_ticket() -> str:
    return secrets.token_urlsafe(18)


class Pool:
    """A study as its workers meet it. Repeating a call changes nothing, so retries are safe."""

    def __init__(
        self, study: Study, clock: Callable[[], float] = time.time, random: Random | None = None
    ) -> None:
        self.study = study
        self._clock = clock
        # Not seeded: where the honeypot sits must not follow from anything a worker can learn.
        self._random = random or secrets.SystemRandom()

    def start(self, ticket: str, worker: str, profile: Mapping[str, str]) -> Task | None:
        """The task with this ticket, made now if need be. None if nothing is left for them."""
        with self.study.transaction():
            if task := self.find(ticket):
                return task
            self._release_idle()
            honeypot = self._honeypot_for(worker)
            pool = f"SELECT id FROM sessions WHERE wanted > 0 AND {_UNSEEN} ORDER BY id LIMIT ?"
            sessions = [
                id_ for (id_,) in self.study.run(pool, worker, TASK_SESSIONS - len(honeypot))
            ]
            if not sessions:
                return None
            self.study.run(
                """INSERT INTO workers VALUES (?, ?)
                ON CONFLICT DO UPDATE SET profile = excluded.profile WHERE profile = '{}'""",
                worker,
                json.dumps(profile),
            )
            self._assign(ticket, worker, sessions + honeypot)
            return self.find(ticket)

    def find(self, ticket: str) -> Task | None:
        rows = self.study.run(
            """SELECT tasks.*, items, bundles FROM tasks
            JOIN answers ON task = tasks.id JOIN sessions ON sessions.id = session
            WHERE ticket = ? ORDER BY position""",
            ticket,
        )
        if not rows:
            return None
        return Task(
            **{name: rows[0][name] for name in ("id", "ticket", "worker")},
            verdict=Verdict(rows[0]["verdict"]),
            has_feedback=rows[0]["feedback"] is not None,
            questions=[
                Question(tuple(json.loads(items)), bundles and load_answer(bundles))
                for *_, items, bundles in rows
            ],
        )

    def answer(self, task: Task, position: int, answer: Answer) -> bool:
        """Keep an answer, in place of any earlier one. False if the task is no longer open."""
        with self.study.transaction():
            if not self._reopen(task):
                return False
            now, idle = self._clock(), self.study.settings.idle_minutes * 60
            self.study.run(
                "UPDATE answers SET bundles = ? WHERE task = ? AND position = ?",
                *(dump_answer(answer), task.id, position),
            )
            gap = now - self.study.value("SELECT active FROM tasks WHERE id = ?", task.id)
            self.study.run(
                "UPDATE tasks SET seconds = seconds + ?, active = ? WHERE id = ?",
                gap if 0 < gap <= idle else 0,  # a long break is not time spent on the task
                now,
                task.id,
            )
            left = "SELECT count(*) FROM answers WHERE task = ? AND bundles IS NULL"
            if not self.study.value(left, task.id):
                judge(self.study, task.id)
            return True

    def resume(self, task: Task) -> bool:
        """Take an abandoned task up again, if nobody has been given its sessions since."""
        with self.study.transaction():
            return self._reopen(task)

    def give_feedback(self, task: Task, feedback: Mapping[str, str]) -> None:
        self.study.run(
            "UPDATE tasks SET feedback = ? WHERE id = ? AND feedback IS NULL",
            json.dumps(feedback),
            task.id,
        )

    def is_empty(self, worker: str | None = None) -> bool:
        """Whether nothing is left, for anybody or for this worker."""
        self.release_idle()
        left = f"SELECT 1 FROM sessions WHERE wanted > 0 AND {_UNSEEN} LIMIT 1"
        return not self.study.value(left, worker)

    def as_first_spelled(self, worker: str) -> str:
        """The name as the study already has it, in whatever letter case."""
        known = (name for (name,) in self.study.run("SELECT id FROM workers"))
        return next((name for name in known if name.casefold() == worker.casefold()), worker)

    def release_idle(self) -> None:
        """Return the sessions of tasks that have been left alone to the pool."""
        with self.study.transaction():
            self._release_idle()

    def _release_idle(self) -> None:
        idle = self.study.run(
            "UPDATE tasks SET verdict = 'abandoned' WHERE verdict = 'open' AND active < ? "
            "RETURNING id",
            self._clock() - self.study.settings.idle_minutes * 60,
        )
        for (task,) in idle:
            self.study.recount_task(task)

    def _reopen(self, task: Task) -> bool:
        verdict = self.study.value("SELECT verdict FROM tasks WHERE id = ?", task.id)
        if verdict != Verdict.ABANDONED:
            return verdict == Verdict.OPEN
        gone = f"""SELECT count(*) FROM sessions
            WHERE id IN (SELECT session FROM answers WHERE task = ?)
            AND NOT ((honeypot OR wanted > 0) AND {_UNSEEN})"""
        if self.study.value(gone, task.id, task.worker):
            return False
        self.study.run(
            "UPDATE tasks SET verdict = 'open', active = ? WHERE id = ?", self._clock(), task.id
        )
        self.study.recount_task(task.id)
        return True

    def _honeypot_for(self, worker: str) -> list[int]:
        """One that is new to the worker, or none: a second sight would give it away."""
        unseen = self.study.run(
            f"SELECT id, truth FROM sessions WHERE honeypot AND {_UNSEEN} ORDER BY id", worker
        )
        if self.study.value("SELECT count(truth) FROM sessions WHERE honeypot"):
            labelled = [id_ for id_, truth in unseen if truth]
            return self._random.sample(labelled, min(1, len(labelled)))
        # Until the owner has labelled any, use those that the owner will be shown first.
        skipped = self.study.skipped_honeypots
        return [id_ for id_, _ in unseen if id_ not in skipped][:1]

    def _assign(self, ticket: str, worker: str, sessions: list[int]) -> None:
        task = self.study.value(
            """INSERT INTO tasks (ticket, worker, code, verdict, active)
            VALUES (?, ?, ?, 'open', ?) RETURNING id""",
            *(ticket, worker, secrets.token_hex(4).upper(), self._clock()),
        )
        self._random.shuffle(sessions)
        for position, session in enumerate(sessions):
            self.study.run("INSERT INTO answers VALUES (?, ?, ?, NULL)", task, position, session)
        self.study.recount_task(task)
