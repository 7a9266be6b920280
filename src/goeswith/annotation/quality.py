"""The honeypot's scores and the time filter of Sun et al."""

from dataclasses import dataclass
from enum import StrEnum
from statistics import fmean

from goeswith.annotation.labels import Answer, item_sets, jaccard
from goeswith.annotation.settings import TASK_SESSIONS, Settings

FINISHED = "verdict NOT IN ('open', 'abandoned')"  # in SQL, of a task


class Verdict(StrEnum):
    OPEN = "open"
    ABANDONED = "abandoned"
    ACCEPTED = "accepted"
    RUSHED = "rushed"  # wrong and very fast: the first cut
    TOO_QUICK = "too quick"


@dataclass(frozen=True)
class Scores:
    intent: float
    item: float
    right: bool  # exactly the true sets of products

    @property
    def mean(self) -> float:
        return (self.intent + self.item) / 2


def score(answer: Answer, truth: Answer) -> Scores:
    """Score an answer to a honeypot out of 100. Wrong products can make `item` negative."""
    given, true = item_sets(answer), item_sets(truth)
    if not true:
        marks = 0.0 if given else 100.0
        return Scores(marks, marks, right=not given)
    found = [(t, g) for t, g in _matches(true, given) if len(t & g) >= 2]
    item_scores = [100 * (len(g & t) - len(g - t)) / len(t) for t, g in found]
    missed = [0.0] * (len(true) - len(found))
    return Scores(100 * len(found) / len(true), fmean(item_scores + missed), given == true)


def _matches(
    true: set[frozenset[str]], given: set[frozenset[str]]
) -> list[tuple[frozenset[str], frozenset[str]]]:
    """Pair the sets one to one, the largest Jaccard overlap first."""
    pairs = sorted(
        ((t, g) for t in true for g in given),
        key=lambda p: (-jaccard(*p), sorted(p[0]), sorted(p[1])),
    )
    matches: list[tuple[frozenset[str], frozenset[str]]] = []
    for t, g in pairs:
        if all(t != taken_t and g != taken_g for taken_t, taken_g in matches):
            matches.append((t, g))
    return matches


def time_filter(
    reliable: bool | None, seconds: float, settings: Settings, sessions: int = TASK_SESSIONS
) -> Verdict:
    """Judge a finished task. A worker with no scored honeypot has the benefit of the doubt."""
    # The last tasks of a batch are shorter, and the thresholds are for a full one.
    seconds *= TASK_SESSIONS / sessions
    doubted = reliable is False
    if doubted and seconds < settings.rushed_seconds:
        return Verdict.RUSHED
    needed = settings.less_reliable_seconds if doubted else settings.reliable_seconds
    return Verdict.ACCEPTED if seconds > needed or not needed else Verdict.TOO_QUICK
