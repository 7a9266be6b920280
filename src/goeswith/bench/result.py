"""A method's figures: means over runs, their spread, and bootstrap intervals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from goeswith.data import Floats
from goeswith.evaluation import Scores


@dataclass(frozen=True)
class Run:
    scores: Scores
    fit_seconds: float
    score_seconds: float
    notes: Sequence[str]


@dataclass(frozen=True, kw_only=True)
class Figures:
    metrics: dict[str, float]  # means over the runs
    sd: dict[str, float]  # between runs; empty if there was only one
    intervals: dict[str, tuple[float, float]]  # 95%, for a test set of this size
    units: int  # sessions, bundles, orders or customers judged in the first run
    fit_seconds: float  # for one run of one domain
    score_seconds: float
    notes: list[str]


@dataclass(frozen=True, kw_only=True)
class Result(Figures):
    """The mean over the domains, and each of them."""

    task: str
    method: str
    protocol: str
    part: str  # "test" or "validation"
    runs: int
    seed: int
    peak_megabytes: int | None  # of the whole process
    domains: dict[str, Figures] = field(default_factory=dict)


def summarise(domains: Sequence[Sequence[Run]]) -> Figures:
    """Figures for the mean of some domains, each given as its runs."""
    every = [run for runs in domains for run in runs]
    means = [[run.scores.means() for run in runs] for runs in domains]
    names = [name for name in means[0][0] if all(name in run for runs in means for run in runs)]
    by_run = _table(means, names).mean(0)
    rng = np.random.default_rng(0)
    draws = _table([[run.scores.resampled(rng) for run in runs] for runs in domains], names)
    # Runs share test data, so their errors are pooled, not averaged away.
    errors = draws.mean(0) - by_run[..., None]
    bounds = by_run.mean(0) + np.quantile(errors, [0.025, 0.975], axis=(0, 2))
    low, high = np.clip(bounds, draws.min((0, 1, 3)), draws.max((0, 1, 3)))
    spread = by_run.std(0, ddof=1).tolist() if len(by_run) > 1 else []
    return Figures(
        metrics=dict(zip(names, by_run.mean(0).tolist(), strict=True)),
        sd=dict(zip(names, spread, strict=False)),
        intervals={name: (float(low[n]), float(high[n])) for n, name in enumerate(names)},
        units=sum(len(runs[0].scores) for runs in domains),
        fit_seconds=float(np.mean([run.fit_seconds for run in every])),
        score_seconds=float(np.mean([run.score_seconds for run in every])),
        notes=list(dict.fromkeys(note for runs in domains for note in runs[0].notes)),
    )


def _table(values: Sequence[Sequence[Mapping[str, Any]]], names: Sequence[str]) -> Floats:
    """Domains by runs by metrics."""
    return np.array([[[run[name] for name in names] for run in runs] for runs in values])
