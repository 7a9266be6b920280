"""The seconds of each stage, and the milliseconds of each question, through Python.

python -m benchmarks.python_calls ORDERS BASKETS.npz [PRODUCTS]

It prints JSON, and leaves the cleaned baskets in BASKETS.npz for the peers.
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable
from typing import TypeVar

import numpy as np
from scipy import sparse

import goeswith
from benchmarks.measuring import median_ms
from goeswith.data import row_of
from goeswith.discovery.candidates import find_candidates
from goeswith.discovery.rules import MAX_SIZE
from goeswith.discovery.search import FEWEST_SEEDS
from goeswith.signals import OrderSignals

T = TypeVar("T")
CARTS = 300


def main(orders: str, baskets_file: str, products: str | None = None) -> None:
    stages: dict[str, float] = {}

    def timed(stage: str, call: Callable[[], T]) -> T:
        start = time.perf_counter()
        result = call()
        stages[stage] = time.perf_counter() - start
        return result

    read, model = goeswith.read, goeswith.Bundler()
    shop = timed("read", lambda: read(orders, products))
    sparse.save_npz(baskets_file, shop.orders.baskets, compressed=False)
    every = np.ones(len(shop.catalogue), bool)
    timed(
        "candidates",
        lambda: find_candidates(
            OrderSignals(shop.orders).cooccurrence, every, every * 1.0, FEWEST_SEEDS, MAX_SIZE
        ),
    )
    timed("title vectors", lambda: model.fit(shop).signals.titles.vectors)
    timed("discover", model.discover)
    timed("fit the tasks", model.warm)
    timed("ideas", model.ideas)
    with tempfile.TemporaryDirectory() as folder:
        timed("save", lambda: model.save(folder))
    print(json.dumps({"stages": stages, "calls": _calls(model)}))


def _calls(model: goeswith.Bundler) -> dict[str, float]:
    """Detection gets ten products of a real order, where there are such orders; the rest, three."""
    shop, rng = model.shop, np.random.default_rng(0)

    def carts(size: int) -> list[tuple[str, ...]]:
        sizes = shop.orders.sizes
        rows = rng.choice(np.flatnonzero(sizes >= min(size, sizes.max())), CARTS)
        picked = (rng.permutation(row_of(shop.orders.baskets, row))[:size] for row in rows)
        return [shop.catalogue.ids.texts(items) for items in picked]

    return {
        "detect": median_ms(model.detect, carts(10)),
        "complete": median_ms(model.complete, carts(3)),
        "rank": median_ms(lambda items: model.rank(items=items), carts(3)),
        "explain": median_ms(model.explain, carts(3)),
        "name": median_ms(model.name, carts(3)),
    }


if __name__ == "__main__":
    main(*sys.argv[1:])
