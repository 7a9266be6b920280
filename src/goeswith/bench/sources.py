"""Telling what `--data` points at."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from goeswith.bundler import Bundler
from goeswith.data import Bundle, InputError, Shop
from goeswith.evaluation import BundleRec, Generation, OwnOrders, Plan, Split, Youshu
from goeswith.evaluation.generation import is_generation
from goeswith.evaluation.youshu import is_youshu
from goeswith.ingest import read
from goeswith.ingest.bundlerec import is_bundlerec

_LAYOUTS = ((is_bundlerec, BundleRec), (is_generation, Generation), (is_youshu, Youshu))


class Source(Protocol):
    def split(self, plan: Plan) -> Split:
        """The same plan always gives the same split."""


def open_sources(data: Path | Shop, products: Path | None = None) -> dict[str, Source]:
    """The domains by name: of a domain folder, a folder of domains, or an order export."""
    if isinstance(data, Shop):
        return {"shop": OwnOrders(data, _discover)}
    if not data.exists():
        raise InputError(f"There is no file or folder {data}.")
    if data.is_file():
        return {data.name: OwnOrders(read(data, products), _discover)}
    if domains := _domains([data.resolve()]) or _domains(sorted(data.iterdir())):
        return domains
    exports = [path for path in data.iterdir() if {".csv", ".xlsx"} & set(path.suffixes)]
    if len(exports) != 1:
        raise InputError(
            f"{data} holds neither a data set in the BundleRec, generation or Youshu layout "
            "nor exactly one order export."
        )
    return open_sources(exports[0], products)


def _domains(folders: Sequence[Path]) -> dict[str, Source]:
    return {path.name: source(path) for path in folders for fits, source in _LAYOUTS if fits(path)}


def _discover(shop: Shop, seed: int) -> Sequence[Bundle]:
    return Bundler(seed).fit(shop).discover()
