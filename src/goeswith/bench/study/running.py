"""Running the cells that a journal lacks."""

import os
import signal
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from time import process_time

from goeswith import paper
from goeswith.bench.methods import Setup, find_method
from goeswith.bench.runner import fit_and_score
from goeswith.bench.study.cells import Cell, Domain
from goeswith.bench.study.journal import Journal
from goeswith.evaluation import BundleRec, Plan

Job = tuple[Cell, int, Domain]


def run_missing(
    journal: Journal,
    cells: Sequence[Cell],
    domains: Mapping[str, Domain],
    runs: int,
    workers: int,
    announce: Callable[[str], None],
) -> None:
    """Run by run, so that an interrupted study is a whole table with fewer runs."""
    distinct = dict.fromkeys(cell.twin for cell in cells)
    jobs = [
        (cell, run, domains[cell.domain])
        for run in range(runs)
        for cell in distinct
        if not journal.has(cell, run)
    ]
    finished = map(_score, jobs) if min(workers, len(jobs)) <= 1 else _in_parallel(jobs, workers)
    for done, (cell, run, metrics) in enumerate(finished, 1):
        journal.add(cell, run, metrics)
        announce(
            f"{done} of {len(jobs)} done: run {run + 1} of {cell.label}, "
            f"{cell.task} on {cell.domain}, {cell.protocol}"
        )


def _in_parallel(jobs: list[Job], workers: int) -> Iterator[tuple[Cell, int, dict[str, float]]]:
    pool = ProcessPoolExecutor(workers, get_context("spawn"), _start_worker)
    try:
        for future in as_completed([pool.submit(_score, job) for job in jobs]):
            yield future.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    os.environ["OMP_NUM_THREADS"] = "1"  # before PyTorch and LightGBM load: a core for each worker
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker without a traceback


@cache
def _source(folder: Path) -> BundleRec:
    return BundleRec(folder)


def _score(job: Job) -> tuple[Cell, int, dict[str, float]]:
    """The same figures as `goeswith bench` gives with the run's number as its seed."""
    cell, run, domain = job
    split = _source(domain.folder).split(Plan(task=cell.task, protocol=cell.protocol, seed=run))
    vectors = paper.pretrained(domain.pretrain) if cell.pretrained and domain.pretrain else None
    setup = Setup(seed=run, domain=cell.domain, shipped=split.shipped, vectors=vectors)
    started = process_time()
    outcome = fit_and_score(find_method(cell.task, cell.method)(setup), split)
    return cell, run, outcome.scores.means() | {"seconds": process_time() - started}
