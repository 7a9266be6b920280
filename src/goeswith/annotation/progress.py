"""Where a study stands, for the owner's page and the terminal alike."""

import json
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from goeswith.annotation.aggregation import majority
from goeswith.annotation.agreement import Agreement, agreement
from goeswith.annotation.batches import Batch, later_batches
from goeswith.annotation.codes import task_codes
from goeswith.annotation.pairs import pair_labels
from goeswith.annotation.quality import Verdict
from goeswith.annotation.questions import FEEDBACK, PROFILE, Choice
from goeswith.annotation.sampling import GROUP_NAMES, length_group
from goeswith.annotation.settings import THRESHOLDS, Settings
from goeswith.annotation.study import Study
from goeswith.annotation.tasks import Pool

GROUPS = {True: "reliable", False: "less reliable", None: "unchecked"}


@dataclass(frozen=True)
class TaskRecord:
    id: int
    worker: str
    code: str
    verdict: str
    seconds: float
    score: float | None
    group: str
    comment: str


@dataclass(frozen=True, kw_only=True)
class Progress:
    settings: dict[str, Any]
    sessions: int  # in the batches opened so far
    complete: int
    waiting: int  # for a later batch
    by_answers: dict[str, int]
    by_length: dict[str, int]
    answers: int  # accepted
    answers_needed: int
    untitled: list[str]  # the products that workers see as ids
    honeypots: int
    honeypots_labelled: int
    pairs: dict[str, int]
    workers: int
    verdicts: dict[str, int]
    tasks: list[TaskRecord]  # newest first
    scores_by_time: dict[str, dict[str, float]]  # group: time band: mean score
    agreement: Agreement
    judged: int  # in a judging study, the bundles with an accepted answer
    sensible: int
    feedback: dict[str, dict[str, int]]  # question: option: count
    profiles: dict[str, dict[str, int]]
    batches: list[Batch]


def progress(study: Study) -> Progress:
    Pool(study).release_idle()
    settings, accepted, pairs = study.settings, study.answers(), pair_labels(study)
    sessions = study.sessions("batch IS NOT NULL")
    needed = settings.workers_per_session
    counts = Counter(min(len(accepted.get(session.id, ())), needed) for session in sessions)
    lengths = Counter(length_group(len(session.items)) for session in sessions)
    rows = study.run("SELECT * FROM tasks ORDER BY id DESC")
    codes = task_codes(study)
    feedback = [json.loads(row["feedback"] or "{}") for row in rows]
    tasks = [
        TaskRecord(
            **{name: row[name] for name in ("id", "worker", "verdict", "score")},
            code=codes[row["id"]],
            seconds=round(row["seconds"], 1),
            group=GROUPS[row["reliable"]],
            comment=said.get("comment", ""),
        )
        for row, said in zip(rows, feedback, strict=True)
    ]
    profiles = [json.loads(profile) for (profile,) in study.run("SELECT profile FROM workers")]
    judged = list(accepted.values()) if settings.kind == "judge" else []
    return Progress(
        settings=settings.model_dump(),
        sessions=len(sessions),
        complete=counts[needed],
        waiting=study.waiting,
        by_answers={f"{n} of {needed}": counts[n] for n in range(needed, -1, -1)},
        by_length={name: lengths[group] for group, name in enumerate(GROUP_NAMES)},
        answers=sum(n * count for n, count in counts.items()),
        answers_needed=needed * len(sessions),
        untitled=study.fact("untitled") or [],
        honeypots=study.value("SELECT count(*) FROM sessions WHERE honeypot"),
        honeypots_labelled=study.value("SELECT count(truth) FROM sessions WHERE honeypot"),
        pairs={"complementary": sum(pairs.values()), "other": len(pairs) - sum(pairs.values())},
        workers=len(profiles),
        verdicts={str(v): sum(task.verdict == v for task in tasks) for v in Verdict},
        tasks=tasks,
        scores_by_time=_scores_by_time(tasks, settings),
        agreement=agreement((s.items, accepted.get(s.id, ())) for s in sessions),
        judged=len(judged),
        sensible=sum(map(majority, judged)),
        feedback=_tally(FEEDBACK[settings.kind], feedback),
        profiles=_tally(PROFILE, profiles),
        batches=later_batches(study),
    )


def _scores_by_time(tasks: Iterable[TaskRecord], settings: Settings) -> dict[str, dict[str, float]]:
    """Mean scores in the bands that the time filter's thresholds mark off."""
    edges = sorted(getattr(settings, name) for name in THRESHOLDS)
    bands = [*(f"up to {edge:g} s" for edge in edges), f"over {edges[-1]:g} s"]
    scores: dict[str, dict[str, list[float]]] = {}
    for task in sorted(tasks, key=lambda task: task.seconds):
        if task.score is not None:
            band = bands[bisect_left(edges, task.seconds)]
            # Reliable workers have no means of their own: they score 100 by definition.
            for group in ["all"] if task.group == GROUPS[True] else ["all", task.group]:
                scores.setdefault(group, {}).setdefault(band, []).append(task.score)
    return {
        group: {band: fmean(values) for band, values in by_band.items()}
        for group, by_band in scores.items()
    }


def _tally(choices: Sequence[Choice], replies: list[dict[str, str]]) -> dict[str, dict[str, int]]:
    """Counts for each question that anybody answered; for a typed one, its ten commonest."""
    tallies = {}
    for choice in choices:
        if counts := Counter(reply[choice.name] for reply in replies if reply.get(choice.name)):
            listed = {option: counts[option] for option in choice.options}
            tallies[choice.text] = listed or dict(counts.most_common(10))
    return tallies
