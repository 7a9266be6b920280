"""One cart's suggestions against implicit's models: HR@10 and time a call, in one run.

    python -m benchmarks.cart ORDERS [--draws N]

Each of implicit's models is tuned on the last ninth of the training orders, then fitted on them
all. Every method answers the same carts, from the shop's ids to the shop's ids.
"""

import argparse
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from implicit.als import AlternatingLeastSquares
from implicit.nearest_neighbours import BM25Recommender, CosineRecommender, TFIDFRecommender
from scipy import sparse

import goeswith
from benchmarks.measuring import machine, median_ms
from goeswith.data import Shop
from goeswith.evaluation import OwnOrders, Plan

K = 10
Cart = tuple[str, ...]
Suggest = Callable[[Cart], Any]


def peers() -> Iterator[tuple[str, list[partial[Any]]]]:
    """The models that can answer a new cart, each with its settings to try. BPR and LMF can't."""
    neighbours = (20, 100, 400, 1600)
    yield "cosine", [partial(CosineRecommender, K=k) for k in neighbours]
    yield "TF-IDF", [partial(TFIDFRecommender, K=k) for k in neighbours]
    grid = product(neighbours, (1.2, 100), (0.5, 0.9))
    yield "BM25", [partial(BM25Recommender, K=k, K1=k1, B=b) for k, k1, b in grid]
    als = partial(AlternatingLeastSquares, iterations=10, regularization=20, random_state=0)
    grid = product((64, 128), (2, 10))
    yield "ALS", [partial(als, factors=f, alpha=a) for f, a in grid]


def fit_peer(make: Callable[[], Any], shop: Shop, latest: float) -> Suggest:
    """implicit knows no dates, so it is also offered only the latest share of the orders."""
    ids, model = shop.catalogue.ids, make()
    with warnings.catch_warnings(action="ignore"):
        baskets = shop.orders.split(1 - latest)[1].baskets
        model.fit(sparse.csr_matrix(baskets, dtype=float), show_progress=False)

    def suggest(cart: Cart) -> Cart:
        parts = np.ones(len(cart)), ids.numbers(cart), np.array([0, len(cart)], np.int32)
        row = sparse.csr_matrix(parts, shape=(1, len(ids)))
        return ids.texts(model.recommend(0, row, N=K, recalculate_user=True)[0].tolist())

    return suggest


def fit_ours(shop: Shop) -> Suggest:
    model = goeswith.Bundler().fit(shop)
    model.complete([])  # parts are fitted on first use
    return lambda cart: [suggestion.item for suggestion in model.complete(cart, K)]


def split(shop: Shop, draws: int, validation: bool) -> tuple[Shop, list[tuple[Cart, str]]]:
    """The training shop, and each later order's cart and hidden product, drawn several times."""
    ids, source = shop.catalogue.ids, OwnOrders(shop, lambda *_: ())
    plans = (Plan(task="completion", seed=seed, validation=validation) for seed in range(draws))
    splits = list(map(source.split, plans))
    cases = [case for part in splits for unit in part.exam.units for case in unit]
    return splits[0].shop, [(ids.texts(c.query.items), ids[c.targets[0]]) for c in cases]


def hit_rate(suggest: Suggest, cases: list[tuple[Cart, str]]) -> float:
    return float(np.mean([hidden in suggest(cart) for cart, hidden in cases]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("orders", type=Path)
    parser.add_argument("--draws", type=int, default=5, help="carts drawn from each test order")
    arguments = parser.parse_args()
    shop = goeswith.read(arguments.orders)
    earlier, trials = split(shop, 1, validation=True)
    training, cases = split(shop, arguments.draws, validation=False)

    methods = {"goeswith, with reasons": fit_ours}
    for name, settings in peers():
        make, latest = max(
            product(settings, (1, 0.3)),
            key=lambda tried: hit_rate(fit_peer(tried[0], earlier, tried[1]), trials),
        )
        label = f"implicit {name} {make.keywords}, latest {latest:.0%} of orders"
        methods[label] = partial(fit_peer, make, latest=latest)

    print(f"{len(cases):,} carts; {machine()}\nHR@10   fit, s   call, µs   method")
    for name, fit in methods.items():
        start = time.perf_counter()
        suggest = fit(training)
        seconds, hits = time.perf_counter() - start, hit_rate(suggest, cases)
        call = 1000 * median_ms(suggest, (cart for cart, _ in cases))
        print(f"{hits:.3f} {seconds:8.2f} {call:10.0f}   {name}")


if __name__ == "__main__":
    main()
