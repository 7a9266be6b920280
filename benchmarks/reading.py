"""How long reading takes: Online Retail beside polars' bare parse, and a large file of each layout.

python -m benchmarks.reading ONLINE_RETAIL.csv.gz [--lines N]
"""

import argparse
import gzip
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.layouts import LAYOUTS
from benchmarks.measuring import machine, run_python

_TIMED = """
import sys, time, polars as pl
from goeswith.ingest import read
path, clocks = sys.argv[1], (time.perf_counter, time.process_time)
start = [clock() for clock in clocks]
{call}
print(*(clock() - began for clock, began in zip(clocks, start)))
"""
_READ, _PARSE = "read(path)", "pl.read_csv(path, infer_schema=False)"
_PRODUCTS = 1_000


def _report(name: str, path: Path, call: str = _READ, repeats: int = 1) -> None:
    run = run_python("-c", _TIMED.format(call=call), path, repeats=repeats)
    seconds, cpu = map(float, run.output.split())
    megabytes = path.stat().st_size / 1e6
    print(
        f"| {name} | {megabytes:.0f} | {seconds:.2f} | {cpu:.2f} | {run.megabytes:.0f} |",
        flush=True,
    )


def write_online_retail(packed: Path, once: Path, tenfold: Path) -> None:
    once.write_bytes(gzip.decompress(packed.read_bytes()))
    rows = pl.scan_csv(once, infer_schema=False)
    copies = (rows.with_columns(pl.col("InvoiceNo", "CustomerID") + str(n)) for n in range(10))
    pl.concat(copies).sink_csv(tenfold)


def _lines(count: int) -> pl.DataFrame:
    rng = np.random.default_rng(0)
    order = np.repeat(np.arange(count), rng.integers(1, 10, count))[:count]
    product = (_PRODUCTS * rng.random(count) ** 2).astype(int)
    return pl.DataFrame(
        {
            "order": order + 1000,
            "customer": order % (count // 20) + 1,
            "time": np.datetime64("2025-01-01", "ms") + order * np.timedelta64(5, "m"),
            "sku": "SKU-" + pl.Series(product).cast(pl.String),
            "title": "Enamel jug, pattern " + pl.Series(product).cast(pl.String),
            "quantity": rng.integers(1, 4, count),
            "price": (product % 400 + 1) / 4,
        }
    )


def _write_layout(path: Path, lines: int) -> None:
    LAYOUTS[path.name](_lines(lines), path)


def main(online_retail: Path, lines: int) -> None:
    print(f"{machine()}\n\n| File | MB | Seconds | CPU seconds | Peak MB |\n|---|---|---|---|---|")
    # Files are written by another process: a child's peak memory starts from its parent's.
    writer = ProcessPoolExecutor(1, get_context("spawn"))
    with writer, tempfile.TemporaryDirectory() as folder:
        once, tenfold = Path(folder, "once.csv"), Path(folder, "tenfold.csv")
        writer.submit(write_online_retail, online_retail, once, tenfold).result()
        _report("Online Retail, parsed as text by polars", once, _PARSE, repeats=5)
        _report("Online Retail", once, repeats=5)
        _report("Ten times its orders and customers", tenfold)
        for name in LAYOUTS:
            writer.submit(_write_layout, Path(folder, name), lines).result()
            _report(name, Path(folder, name))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("online_retail", type=Path)
    parser.add_argument("--lines", type=int, default=100_000)
    main(**vars(parser.parse_args()))
