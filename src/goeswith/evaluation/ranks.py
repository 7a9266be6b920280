"""Judging a method that scores candidates: products to complete with, or bundles to offer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import log2

import numpy as np

from goeswith.completion.protocol import Completer
from goeswith.data import Floats, GoeswithError, Indices, Query
from goeswith.evaluation.scores import Scores
from goeswith.ranking.protocol import Ranker

RIVALS = 99
HIT_METRICS = ("hr@1", "hr@5", "hr@10", "ndcg@5", "ndcg@10")
RECALL_METRICS = tuple(f"{name}@{k}" for name in ("recall", "ndcg") for k in (10, 20, 40, 80))


@dataclass(frozen=True, eq=False)
class Case:
    """One question. Candidates stay in ascending order, so their position gives nothing away."""

    query: Query
    targets: Indices
    pool: Indices
    barred: Indices  # never offered, even if in the pool
    intent: str | None = None  # the true one, told only to a method whose `needs_intent` is set

    @property
    def candidates(self) -> Indices:
        return _without(self.pool, self.barred)

    def among_rivals(self, never: Indices, rng: np.random.Generator) -> "Case":
        """The same question, with the targets among 99 distinct candidates outside `never`."""
        others = _without(self.pool, never)
        rivals = rng.choice(others, min(RIVALS, len(others)), replace=False)
        return replace(self, pool=np.union1d(rivals, self.targets))


def _positions(ascending: Indices, wanted: Indices) -> Indices:
    """Where those of the wanted numbers are that occur."""
    first, after = (ascending.searchsorted(wanted, side) for side in ("left", "right"))
    return first[after > first]


def _without(ascending: Indices, unwanted: Indices) -> Indices:
    found = _positions(ascending, unwanted)
    return np.delete(ascending, found) if len(found) else ascending


def target_ranks(scores: Floats, targets: Indices) -> Floats:
    """Ranks from 1, ascending. A target follows every rival it ties with; unscored, it has none."""
    scores = np.where(np.isnan(scores), -np.inf, scores)
    own, rivals = -np.sort(-scores[targets]), np.delete(scores, targets)
    ranks = (rivals >= own[:, None]).sum(1) + np.arange(1, len(own) + 1)
    return np.where(own > -np.inf, ranks, np.inf)


def rank_metric(name: str, ranks: Sequence[float], targets: int) -> float:
    """One case's hr@k, recall@k or ndcg@k. With one target, HR is recall."""
    kind, k = name.split("@")
    hits = [rank for rank in ranks if rank <= int(k)]
    if kind != "ndcg":
        return len(hits) / targets
    return _gain(hits) / _gain(range(1, min(int(k), targets) + 1))


def _gain(ranks: Iterable[float]) -> float:
    return sum(1 / log2(rank + 1) for rank in ranks)


@dataclass(frozen=True, eq=False)
class RankExam:
    units: Sequence[Sequence[Case]]  # cases that share a bundle are resampled together
    metrics: Sequence[str] = HIT_METRICS

    def __len__(self) -> int:
        return len(self.units)

    def __call__(self, method: Completer | Ranker) -> Scores:
        return Scores.of(self._judge(method, unit) for unit in self.units)

    def _judge(self, method: Completer | Ranker, unit: Iterable[Case]) -> dict[str, list[float]]:
        ranked = [(_ranks(method, case).tolist(), len(case.targets)) for case in unit]
        return {name: [rank_metric(name, *case) for case in ranked] for name in self.metrics}


def _ranks(method: Completer | Ranker, case: Case) -> Floats:
    query, candidates = case.query, case.candidates
    if getattr(method, "needs_intent", False):
        query = replace(query, intent=case.intent)
    scores = np.asarray(method.score(query, candidates), float)
    if scores.shape != candidates.shape:
        raise GoeswithError(f"{type(method).__name__}.score must give one score a candidate.")
    return target_ranks(scores, _positions(candidates, case.targets))


def hide_each(items: Indices, pool: Indices, intent: str | None = None) -> list[Case]:
    """A case for each product of a bundle, with the others as its context."""
    contexts = (np.delete(items, position) for position in range(len(items)))
    return [
        Case(Query(items=context), items[position : position + 1], pool, context, intent)
        for position, context in enumerate(contexts)
    ]
