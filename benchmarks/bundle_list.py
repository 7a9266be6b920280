"""How good the list of bundles is, beside recent pairs and mlxtend's rules.

python -m benchmarks.bundle_list ORDERS [--validation]

Lists come from the earliest 80% of orders and are judged on the rest. With --validation the same
is done inside that 80%, which is where the settings were chosen.
"""

import argparse
from dataclasses import replace

import numpy as np
from scipy import sparse

import goeswith
from benchmarks.peers import mlxtend_rules, one_hot
from goeswith.cli.terminal import print_table
from goeswith.data import Indices, Orders, top_k
from goeswith.evaluation.bundle_list import judge_list, judged_orders, shuffled
from goeswith.signals import OrderSignals

TOP = 50
PAIRS_HALF_LIFE_DAYS = 30


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("orders")
    parser.add_argument("--validation", action="store_true")
    options = parser.parse_args()
    shop = goeswith.read(options.orders)
    earlier, later = shop.orders.split(0.8)
    if options.validation:
        earlier, later = earlier.split(0.8)
    ours = goeswith.Bundler().fit(replace(shop, orders=earlier)).discover(TOP)
    complements = sum(bundle.kind == "complement" for bundle in ours)
    lists = [("goeswith", [shop.catalogue.ids.numbers(b.items) for b in ours], str(complements))]
    for name, largest in (("all orders", np.inf), ("orders of up to 50", 50)):
        pairs = _recent_pairs(earlier.take(np.flatnonzero(earlier.sizes <= largest)))
        lists.append((f"recent pairs, {name}", pairs, "-"))
    rules = mlxtend_rules(one_hot(earlier.baskets))
    for measure in ("support", "lift"):
        best = rules.sort_values(measure, ascending=False, kind="stable")
        sets = dict.fromkeys(map(frozenset.union, best["antecedents"], best["consequents"]))
        lists.append((f"mlxtend by {measure}", [np.array([*s]) for s in list(sets)[:TOP]], "-"))
    rows, by_chance = [], shuffled(judged_orders(later))
    for name, sets, kinds in lists:
        s = judge_list(sets, later)
        gain = s.reach - judge_list(sets, by_chance).reach
        figures = f"{s.reach:.3f}", f"{gain:.3f}", f"{s.hold:.2f}", s.products, f"{s.mean_size:.2f}"
        rows.append([name, *figures, kinds])
    print_table(["List", "Reach", "Gain", "Hold", "Products", "Mean size", "Complements"], rows)
    shuffles = (replace(shop, orders=shuffled(shop.orders, seed)) for seed in range(5))
    found = [len(goeswith.Bundler().fit(other).discover()) for other in shuffles]
    print(f"Bundles found with products swapped between orders at random, five times: {found}")


def _recent_pairs(orders: Orders) -> list[Indices]:
    """The pairs in most orders, where an order's weight halves with its age."""
    ages = OrderSignals(orders).ages
    weighted = orders.baskets.multiply(0.5 ** (ages[:, None] / PAIRS_HALF_LIFE_DAYS))
    pairs = sparse.triu(orders.baskets.T @ weighted, 1)
    return list(np.column_stack(pairs.coords)[top_k(pairs.data, TOP)])


if __name__ == "__main__":
    main()
