"""Judging a detector: by exact sets, by the paper's category patterns, or by pairs."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Protocol, TypeAlias, runtime_checkable

import numpy as np

from goeswith.data import Catalogue, Indices
from goeswith.detection.protocol import Detector
from goeswith.evaluation.scores import Scores

Pattern: TypeAlias = tuple[str, ...]  # a sorted multiset of categories
Values: TypeAlias = dict[str, list[float]]


@runtime_checkable
class PatternDetector(Protocol):
    def patterns(self, items: Indices) -> list[Pattern]:
        """The category patterns predicted in a session, for a method that stops at categories."""


@dataclass(frozen=True)
class Labelled:
    """A session and its true bundles."""

    items: tuple[int, ...]
    bundles: Sequence[tuple[int, ...]]

    @property
    def shown(self) -> Indices:
        return np.array(self.items, np.int32)


@dataclass(frozen=True, eq=False)
class DetectionExam:
    sessions: Sequence[Labelled]
    judge: Callable[[Detector, Labelled], Values]

    def __len__(self) -> int:
        return len(self.sessions)

    def __call__(self, method: Detector) -> Scores:
        return Scores.of(self.judge(method, session) for session in self.sessions)


def leaf_of(path: str) -> str:
    return path.rpartition(" > ")[2]


def pattern_of(items: Iterable[int] | Indices, catalogue: Catalogue) -> Pattern:
    """The products' last categories. A product without one is left out."""
    return tuple(sorted(filter(None, (leaf_of(catalogue.categories[item]) for item in items))))


def inside(part: Pattern, whole: Pattern) -> bool:
    return Counter(part) <= Counter(whole)


def judge_sets(method: Detector, session: Labelled) -> Values:
    """A hit is an exact set. A session with no bundle counts only towards false alarms."""
    found = {frozenset(bundle.items) for bundle in method.detect(session.shown)}
    if not session.bundles:
        return {"false_alarms": [bool(found)]}
    return _overlap(found, set(map(frozenset, session.bundles)))


def judge_pairs(method: Detector, session: Labelled) -> Values:
    """A hit is a pair of products that is in one found bundle and in one true one."""
    found = _pairs(bundle.items for bundle in method.detect(session.shown))
    return {f"pair_{name}": v for name, v in _overlap(found, _pairs(session.bundles)).items()}


def judge_patterns(catalogue: Catalogue, method: Detector, session: Labelled) -> Values:
    """The paper's metrics, with those of exact sets beside them."""
    exact = judge_sets(method, session)
    if isinstance(method, PatternDetector):
        found = method.patterns(session.shown)
    else:
        found = [pattern_of(bundle.items, catalogue) for bundle in method.detect(session.shown)]
    if not session.bundles:
        return exact
    truth = [pattern_of(bundle, catalogue) for bundle in session.bundles]
    return pattern_metrics(found, truth) | {f"exact_{name}": v for name, v in exact.items()}


def pattern_metrics(found: Iterable[Pattern], truth: Iterable[Pattern]) -> Values:
    """One session's precision and recall, and the coverage of each prediction that is kept."""
    # Fewer than two categories make no pattern, on either side.
    predicted = sorted({p for p in found if len(p) > 1}, key=lambda p: (-len(p), p))
    true = sorted({t for t in truth if len(t) > 1}, key=lambda t: (len(t), t))
    if not true:
        return {}
    largest = [next((p for p in predicted if inside(p, t)), None) for t in true]
    kept = [p for p in predicted if p in largest]
    misses = sum(not any(inside(p, t) for t in true) for p in predicted)
    coverage = [len(p) / len(next(t for t in true if inside(p, t))) for p in kept]
    return {
        "precision": [len(kept) / max(len(kept) + misses, 1)],
        "recall": [sum(p is not None for p in largest) / len(true)],
        "coverage": coverage,
        "coverage_literal": coverage + [0.0] * misses,
    }


def _pairs(bundles: Iterable[Sequence[int]]) -> set[frozenset[int]]:
    return {frozenset(pair) for bundle in bundles for pair in combinations(bundle, 2)}


def _overlap(found: set[frozenset[int]], true: set[frozenset[int]]) -> Values:
    hits = len(found & true)
    return {"precision": [hits / max(len(found), 1)], "recall": [hits / len(true)]}
