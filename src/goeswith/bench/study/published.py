"""The figures that Sun et al. (SIGIR 2022) print. Detection and completion are only charted."""

import csv
from functools import cache
from importlib.resources import files
from typing import Any

from goeswith.annotation.statistics import Statistics
from goeswith.bench.study.cells import Cell
from goeswith.bench.study.journal import Figure

_TABLE_2 = {
    "electronic": (888, 3499, 1145, 1750, 1422, 3.52, 6165, 0.0020, 1753, 0.0011),
    "clothing": (965, 4487, 1181, 1910, 1466, 3.31, 6326, 0.0015, 1912, 0.0010),
    "food": (879, 3767, 1161, 1784, 1156, 3.58, 6395, 0.0019, 1785, 0.0011),
}
_RUNS = 10


def published_statistics(domain: str) -> Statistics | None:
    if domain not in _TABLE_2:
        return None
    values: dict[str, Any] = dict(zip(Statistics.__annotations__, _TABLE_2[domain], strict=True))
    return Statistics(**values)


def published_figures(cell: Cell) -> dict[str, Figure]:
    """The cell's column of Table 5, if it has one."""
    return _table_5().get(cell, {})


@cache
def _table_5() -> dict[Cell, dict[str, Figure]]:
    table = {}
    lines = files(__package__).joinpath("table5.csv").read_text("utf-8").splitlines()
    for row in csv.DictReader(lines):
        domain, method, pretrained = row.pop("domain"), row.pop("method"), row.pop("pretrained")
        parts = {name: text.partition("±") for name, text in row.items()}
        table[Cell("ranking", domain, "paper", method, pretrained == "yes")] = {
            name: Figure(float(mean), float(sd) if sd else None, _RUNS)
            for name, (mean, _, sd) in parts.items()
        }
    return table
