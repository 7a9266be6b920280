"""Applying quality control to a study's finished tasks."""

from typing import Any

from goeswith.annotation.codes import fix_codes
from goeswith.annotation.labels import Answer, dump_answer, load_answer
from goeswith.annotation.quality import FINISHED, score, time_filter
from goeswith.annotation.study import Study, StudySession


def label_honeypot(study: Study, session: int, truth: Answer | None) -> None:
    """Set the right answer, or skip the honeypot with None, and judge again those who met it."""
    with study.transaction():
        stored = None if truth is None else dump_answer(truth)
        study.run("UPDATE sessions SET truth = ? WHERE id = ? AND honeypot", stored, session)
        others = study.skipped_honeypots - {session}
        study.record("skipped", sorted(others | {session} if truth is None else others))
        met = "SELECT worker FROM tasks JOIN answers ON task = id WHERE session = ?"
        _judge_again(study, f"worker IN ({met})", session)


def change_settings(study: Study, **changes: Any) -> None:
    """Change settings, and judge every finished task by the new ones."""
    with study.transaction():
        settings = study.settings.changed(**changes)
        if settings.completion_code != study.settings.completion_code:
            fix_codes(study)
        study.record("settings", settings.model_dump())
        _judge_again(study, "true")
        study.recount()


def task_answers(study: Study, task: int) -> list[tuple[StudySession, Answer | None]]:
    """What was said in a task, whatever its verdict."""
    rows = study.run("SELECT session, bundles FROM answers WHERE task = ? ORDER BY position", task)
    return [
        (study.sessions("id = ?", session)[0], bundles and load_answer(bundles))
        for session, bundles in rows
    ]


def _judge_again(study: Study, where: str, *parameters: object) -> None:
    chosen = f"SELECT id FROM tasks WHERE {FINISHED} AND {where} ORDER BY id"
    for (task,) in study.run(chosen, *parameters):
        judge(study, task)


def judge(study: Study, task: int) -> None:
    """Give a fully answered task its verdict. Rejected answers stay, and free their sessions."""
    answers = task_answers(study, task)
    marked = (score(given or [], s.truth) for s, given in answers if s.truth is not None)
    scores = next(marked, None)
    worker, seconds = study.run("SELECT worker, seconds FROM tasks WHERE id = ?", task)[0]
    reliable = scores.right if scores else _record(study, worker, task)
    study.run(
        "UPDATE tasks SET verdict = ?, score = ?, reliable = ? WHERE id = ?",
        time_filter(reliable, seconds, study.settings, len(answers)),
        scores and scores.mean,
        reliable,
        task,
    )
    study.recount_task(task)


def _record(study: Study, worker: str, task: int) -> bool | None:
    """For a worker who has run out of honeypots: whether they got at least half of them right."""
    share = study.value(
        "SELECT avg(reliable) FROM tasks WHERE worker = ? AND id < ? AND score IS NOT NULL",
        worker,
        task,
    )
    return None if share is None else share >= 0.5
