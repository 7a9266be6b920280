"""Fit the ranker's shipped weights: python scripts/train_ranking.py online_retail.csv.gz

Bundles are discovered in the first 60% of the orders. The weights are those that best foretell
which of them the next 20% hold whole. The last 20% are left for validation and testing.
"""

import json
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

import goeswith
from goeswith.data import GUEST, Floats, Orders, Query, Sparse, incidence, row_of
from goeswith.ranking.links import whole

OUT = Path(__file__).parents[1] / "src/goeswith/ranking/weights.json"
LARGEST_ORDER, LARGEST_CART = 50, 5
# One shop must not switch off a clue that others depend on: a young shop has only its titles.
LEAST_WEIGHT, LEAST_FOR_SALES = 1.0, 0.2


def questions(later: Orders, members: Sparse) -> Iterator[tuple[Query, Floats]]:
    """Each order as its customer, as a cart and as both, with the bundles yet to be made whole."""
    rng = np.random.default_rng(0)
    held = whole(later.baskets, members)
    for order in np.flatnonzero((later.sizes <= LARGEST_ORDER) & (np.diff(held.indptr) > 0)):
        products = rng.permutation(row_of(later.baskets, order))
        cart = np.sort(products[: rng.integers(1, LARGEST_CART + 1)])
        wanted = held[[order]].toarray()[0]
        missing = wanted - whole(incidence([cart], members.shape[1]), members).toarray()[0]
        yield Query(items=cart), missing
        if (customer := int(later.customers[order])) != GUEST:
            yield Query(customer=customer), wanted
            yield Query(customer=customer, items=cart), missing


def main(export: str) -> None:
    shop = goeswith.read(export)
    earlier, later = shop.orders.split(0.8)[0].split(0.75)
    model = goeswith.Bundler().fit(replace(shop, orders=earlier))
    members = model.signals.with_bundles(model.discover(100)).shop.bundle_items
    asked = [(model.ranker.clues(q), want) for q, want in questions(later, members) if want.any()]
    names = sorted({name for clues, _ in asked for name in clues})
    table = np.zeros((len(asked), members.shape[0], len(names)))
    for rows, (clues, _) in zip(table, asked, strict=True):
        for name, clue in clues.items():
            rows[:, names.index(name)] = clue
    wanted = np.array([want / want.sum() for _, want in asked])
    offered = table[..., names.index("cart_share")] < 1

    def loss(weights: Floats) -> tuple[float, Floats]:
        logs = log_softmax(np.where(offered, table @ weights, -1e4), axis=1)
        slope = np.einsum("qb,qbc->c", np.exp(logs) - wanted, table)
        return weights @ weights - (wanted * logs).sum(), 2 * weights + slope

    bounds = [(LEAST_FOR_SALES if n in ("buyers", "orders") else LEAST_WEIGHT, None) for n in names]
    best = minimize(loss, np.ones(len(names)), jac=True, bounds=bounds).x
    OUT.write_text(json.dumps(dict(zip(names, best.round(2), strict=True)), indent=1) + "\n")
    print(f"Wrote {OUT.name} from {len(asked):,} questions.")


if __name__ == "__main__":
    main(sys.argv[1])
