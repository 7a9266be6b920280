"""The study's results: a header, then one finished run a line, so that it can be resumed."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from hashlib import blake2b
from pathlib import Path
from statistics import fmean, stdev

from goeswith.bench.study.cells import Cell, Domain
from goeswith.data import InputError
from goeswith.paper import AUTHORS, VAES

FORMAT = 1
# In the file, a VAE's bare name means the authors' settings.
_STORED_AS = {name + AUTHORS: name for name in VAES} | {name: f"{name}-tuned" for name in VAES}
_READ_AS = {stored: name for name, stored in _STORED_AS.items()}


@dataclass(frozen=True)
class Figure:
    mean: float
    sd: float | None
    runs: int

    def __str__(self) -> str:
        return f"{self.mean:.3f}" + ("" if self.sd is None else f" ± {self.sd:.3f}")


def fingerprint(domains: Mapping[str, Domain]) -> dict[str, str]:
    return {
        name: blake2b((domain.folder / "bundle_item.csv").read_bytes(), digest_size=8).hexdigest()
        for name, domain in domains.items()
    }


def _renamed(cell: Cell, names: Mapping[str, str]) -> Cell:
    return replace(cell, method=names.get(cell.method, cell.method))


class Journal:
    def __init__(self, path: Path, data: dict[str, str]) -> None:
        """Open the file, or start it. It is refused if it was made from other data."""
        self._path = path
        self._runs: dict[Cell, dict[int, dict[str, float]]] = defaultdict(dict)
        path.touch()
        *lines, torn = path.read_bytes().split(b"\n")
        try:
            self._load(lines or torn.splitlines(), data)
        except (json.JSONDecodeError, UnicodeDecodeError, KeyError, TypeError):
            raise InputError(
                f"{path} is damaged, or is not a study: choose another --out."
            ) from None
        if torn:  # an interruption cut the last line short
            with path.open("r+b") as file:
                file.truncate(path.stat().st_size - len(torn))
        if not lines:
            self._append({"format": FORMAT, "data": data})

    def has(self, cell: Cell, run: int) -> bool:
        return run in self._runs[cell.twin]

    def add(self, cell: Cell, run: int, metrics: dict[str, float]) -> None:
        stored = _renamed(cell, _STORED_AS)
        self._append({"cell": asdict(stored), "run": run, "metrics": metrics})
        self._runs[cell][run] = metrics

    def figures(self, cell: Cell) -> dict[str, Figure]:
        """Each metric over the finished runs; empty if there are none."""
        runs = [metrics for _, metrics in sorted(self._runs[cell.twin].items())]
        names = dict.fromkeys(name for run in runs for name in run)
        values = {name: [run[name] for run in runs if name in run] for name in names}
        return {
            name: Figure(fmean(some), stdev(some) if len(some) > 1 else None, len(some))
            for name, some in values.items()
        }

    def _load(self, lines: list[bytes], data: dict[str, str]) -> None:
        if not lines:
            return
        header = json.loads(lines[0])
        if header["format"] > FORMAT:
            raise InputError(f"{self._path} was written by a newer goeswith: upgrade to resume it.")
        if header["data"] != data:
            raise InputError(f"{self._path} is a study of other data: choose another --out.")
        for entry in map(json.loads, lines[1:]):
            self._runs[_renamed(Cell(**entry["cell"]), _READ_AS)][entry["run"]] = entry["metrics"]

    def _append(self, entry: object) -> None:
        with self._path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(entry) + "\n")
