"""The paper's whole study: every method, domain and protocol, and a report on them."""

from collections.abc import Callable, Sequence
from pathlib import Path

from filelock import FileLock, Timeout

from goeswith import paper
from goeswith.bench.study.cells import Cell, find_domains, plan_cells
from goeswith.bench.study.journal import Journal, fingerprint
from goeswith.bench.study.running import run_missing
from goeswith.data import InputError


def run_study(
    data: Path,
    out: Path,
    *,
    runs: int = 10,
    only: Sequence[str] = (),
    workers: int = 1,
    announce: Callable[[str], None] = lambda step: None,
) -> Path:
    """Run what `out` does not hold yet, and write the report, whose path is returned.

    `only` names tasks, domains, protocols or methods to keep to. With no runs, only the report is
    written again.
    """
    domains = find_domains(data)
    cells = list(plan_cells(domains))
    chosen = _narrowed(cells, only)
    if runs and any(paper.needs_torch(cell.method) or cell.pretrained for cell in chosen):
        paper.require_torch("The study")
    out.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(out / ".lock").acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another study is running in {out}.") from None
    with lock:
        journal = Journal(out / "runs.jsonl", fingerprint(domains))
        run_missing(journal, chosen, domains, runs, workers, announce)
        announce("Writing the report")
        from goeswith.bench.study.report import write_report

        return write_report(out, {cell: journal.figures(cell) for cell in cells}, domains)


def _narrowed(cells: list[Cell], only: Sequence[str]) -> list[Cell]:
    """Names of one kind widen the choice, and names of different kinds narrow it."""
    kinds = ("task", "domain", "protocol", "method")
    known = {kind: dict.fromkeys(getattr(cell, kind) for cell in cells) for kind in kinds}
    every = [name for names in known.values() for name in names]
    if unknown := [name for name in only if name not in every]:
        raise InputError(f"The study has no {unknown[0]!r}: choose among {', '.join(every)}.")
    for kind, names in known.items():
        if wanted := names.keys() & set(only):
            cells = [cell for cell in cells if getattr(cell, kind) in wanted]
    return cells
