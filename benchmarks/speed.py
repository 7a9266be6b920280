"""Every feature's time and peak memory, through Python, the command and HTTP, beside the peers.

python -m benchmarks.speed --bakery FILE --retail FILE --work DIR [--only NAME...]

It needs the 'peers' and 'cluster' extras, and about 3 GB in DIR for the shops that it makes.
"""

import argparse
import json
import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path

from benchmarks.measuring import Run, machine, run_python
from benchmarks.reading import write_online_retail

SHOPS = ("bakery", "retail", "retail-x10", "wide", "generated")
WIDE = ("--lines", 110_000, "--products", 50_000, "--bundles", 50, "--skew", 1.17)
Row = tuple[str, str]


@dataclass(frozen=True)
class Case:
    name: str
    orders: Path
    work: Path
    products: Path | None = None
    top: int = 50
    repeats: int = 1

    def discover(self, out: str, *options: str, cache: str | None = None, repeats: int = 1) -> Run:
        shutil.rmtree(self.work / out, ignore_errors=True)
        given = [self.orders, "--top", self.top, "--out", self.work / out, *options]
        given += ["--products", self.products] if self.products else []
        env = {"GOESWITH_CACHE": cache} if cache else {}
        return run_python("-m", "goeswith", "discover", *given, env=env, repeats=repeats)

    def found(self, out: str) -> list[list[str]]:
        bundles = json.loads((self.work / out / "bundles.json").read_text())["bundles"]
        return [sorted(item["id"] for item in bundle["items"]) for bundle in bundles]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for option in ("--bakery", "--retail", "--work"):
        parser.add_argument(option, type=Path, required=True)
    parser.add_argument("--only", nargs="+", choices=SHOPS, default=SHOPS)
    options = parser.parse_args()
    print(machine())
    print("goeswith --help:", _cost(run_python("-m", "goeswith", "--help", repeats=5)))
    for name in options.only:
        case = _prepare(name, options)
        print(f"\n== {name}")
        for rows in (_command, _python, _peers, _scripts, _cluster):
            for what, figure in rows(case):
                print(f"{what:<46}{figure}", flush=True)


def _prepare(name: str, options: argparse.Namespace) -> Case:
    work = options.work / name
    work.mkdir(parents=True, exist_ok=True)
    # Shops are written by other processes: a child's peak memory starts from its parent's.
    if name == "bakery":
        return Case(name, options.bakery, work, repeats=3)
    if name in ("wide", "generated"):
        if not (work / "planted.json").exists():
            run_python("-m", "benchmarks.generated_shop", work, *(WIDE if name == "wide" else ()))
        top = 50 if name == "wide" else 200
        return Case(name, work / "orders", work, work / "products.parquet", top)
    once, tenfold = options.work / "retail.csv", options.work / "retail-x10.csv"
    if not tenfold.exists():
        with ProcessPoolExecutor(1, get_context("spawn")) as writer:
            writer.submit(write_online_retail, options.retail, once, tenfold).result()
    return Case(name, once, work, repeats=3) if name == "retail" else Case(name, tenfold, work)


def _command(case: Case) -> Iterator[Row]:
    if case.name in ("retail", "wide"):
        with tempfile.TemporaryDirectory() as empty:
            yield "discover, no title cache", _cost(case.discover("result", cache=empty))
    case.discover("result")  # fills the cache
    yield "discover, titles cached", _cost(case.discover("result", repeats=case.repeats))
    found = case.found("result")
    if case.name == "generated":
        planted = json.loads((case.work / "planted.json").read_text())
        yield "planted bundles found exactly", f"{sum(sorted(p) in found for p in planted)} of 200"
    for task in ("detect", "complete", "rank", "explain", "name"):
        asked = ("-m", "goeswith", task, case.work / "result", *found[0][:2])
        yield f"goeswith {task}", _cost(run_python(*asked, repeats=case.repeats))
    batch = ("batch", "products", case.work / "result", "--out", case.work / "batch.parquet")
    yield "goeswith batch products", _cost(run_python("-m", "goeswith", *batch))


def _python(case: Case) -> Iterator[Row]:
    files = [case.orders, case.work / "baskets.npz", *filter(None, [case.products])]
    figures = json.loads(run_python("-m", "benchmarks.python_calls", *files).output)
    yield from ((f"Python: {name}", f"{s:.2f} s") for name, s in figures["stages"].items())
    yield from ((f"Python: one {name}", f"{ms:.2f} ms") for name, ms in figures["calls"].items())


def _peers(case: Case) -> Iterator[Row]:
    """They take a table of orders by products, which the two large shops would not fit in."""
    peers = {"bakery": ("mlxtend", "rusket"), "retail": ("mlxtend", "rusket"), "wide": ("mlxtend",)}
    for peer in peers.get(case.name, ()):
        support = [0.001] if case.name == "wide" else []
        run = run_python("-m", "benchmarks.peers", peer, case.work / "baskets.npz", *support)
        yield f"{peer}: mining alone", f"{float(run.output):.2f} s, {run.megabytes:,.0f} MB"


def _scripts(case: Case) -> Iterator[Row]:
    tasks = ("--task", "complete", "detect", "rank", "explain", "name", "--requests", 1000)
    yield (
        "HTTP",
        "\n" + run_python("-m", "benchmarks.http_load", case.work / "result", *tasks).output,
    )
    if case.name == "retail":
        yield (
            "Carts, beside implicit",
            "\n" + run_python("-m", "benchmarks.cart", case.orders).output,
        )


def _cluster(case: Case) -> Iterator[Row]:
    if case.name != "retail-x10":
        return
    from distributed import LocalCluster

    with LocalCluster(2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        for what, kill in (("two workers", False), ("two workers, one killed", True)):
            victim = cluster.workers[0].pid
            if kill:
                threading.Timer(3, os.kill, (victim, signal.SIGKILL)).start()
            run = case.discover("cluster", "--cluster", cluster.scheduler_address)
            same = "the same list" if case.found("cluster") == case.found("result") else "DIFFERENT"
            yield f"discover, {what}", f"{run.seconds:.2f} s, {same}"


def _cost(run: Run) -> str:
    return f"{run.seconds:.2f} s, {run.megabytes:,.0f} MB"


if __name__ == "__main__":
    main()
