"""Split, fit and score, once for each run and domain."""

import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from time import perf_counter
from typing import Any

from goeswith import paper
from goeswith.bench.methods import OURS, SHIP_WEIGHTS, Setup, find_method
from goeswith.bench.result import Result, Run, summarise
from goeswith.bench.sources import open_sources
from goeswith.data import InputError, Shop
from goeswith.evaluation import TASKS, Plan, Split, Tunable
from goeswith.signals import Signals

UNSHIPPED = "goeswith's shipped weights may have met this test data, so it learns without them."


def run(
    task: str,
    data: str | Path | Shop,
    method: str | Callable[[int], Any] = OURS,
    *,
    protocol: str = "strict",
    runs: int = 1,
    seed: int = 0,
    validation: bool = False,
    pretrain: str | Path | None = None,
    products: str | Path | None = None,
    announce: Callable[[str], None] = lambda step: None,
) -> Result:
    """Score a method: a name, or a class or function that makes one from a seed.

    Run n splits the data and seeds the method with `seed + n`.
    """
    if task not in TASKS:
        raise InputError(f"There is no task {task!r}: choose one of {', '.join(TASKS)}.")
    if runs < 1 or seed < 0:
        raise InputError("There must be at least one run, and the seed can't be negative.")
    make = find_method(task, method) if isinstance(method, str) else lambda s: method(s.seed)
    name = method if isinstance(method, str) else getattr(method, "__name__", "custom")
    sources = open_sources(data if isinstance(data, Shop) else Path(data), _path(products))
    if pretrain and len(sources) > 1:
        raise InputError("A pre-training file belongs to one domain: give that domain's folder.")
    vectors = None
    if pretrain and task != "detection" and method in paper.METHODS.get(task, ()):
        announce("Pre-training item vectors, unless they are cached")
        vectors = paper.pretrained(Path(pretrain))
    plan = Plan(task=task, protocol=protocol, validation=validation)
    done: dict[str, list[Run]] = {domain: [] for domain in sources}
    for domain, source in sources.items():
        for number in range(runs):
            announce(f"Scoring {name} on {domain}, run {number + 1} of {runs}")
            split = source.split(replace(plan, seed=seed + number))
            if method == OURS and not split.shipped and task in SHIP_WEIGHTS:
                split = replace(split, notes=[*split.notes, UNSHIPPED])
            if pretrain and not vectors:
                split = replace(split, notes=[*split.notes, f"{name} uses no pre-training."])
            setup = Setup(seed=seed + number, domain=domain, shipped=split.shipped, vectors=vectors)
            done[domain].append(fit_and_score(make(setup), split))
    return Result(
        **vars(summarise(list(done.values()))),
        task=task,
        method=name,
        protocol=protocol,
        part="validation" if validation else "test",
        runs=runs,
        seed=seed,
        peak_megabytes=_peak_megabytes(),
        domains={domain: summarise([runs]) for domain, runs in done.items()},
    )


def fit_and_score(method: Any, split: Split) -> Run:
    """The method is never handed the test part."""
    if not len(split.exam):
        raise InputError(" ".join(["There is nothing to judge on.", *split.notes]))
    started = perf_counter()
    signals, valid = Signals(split.shop), split.valid
    if split.teachers:
        if not hasattr(method, "transfer"):
            raise InputError("This method has no `transfer`, so it can't learn from other domains.")
        fitted = method.transfer([Signals(shop) for shop in split.teachers], signals)
    elif valid and isinstance(method, Tunable):
        fitted = method.tune(signals, lambda candidate: valid(candidate).means())
    else:
        fitted = method.fit(signals)
    trained = perf_counter()
    scores = split.exam(fitted)
    return Run(scores, trained - started, perf_counter() - trained, split.notes)


def _path(given: str | Path | None) -> Path | None:
    return None if given is None else Path(given)


def _peak_megabytes() -> int | None:
    if sys.platform == "win32":
        return None
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak // (2**20 if sys.platform == "darwin" else 2**10)
