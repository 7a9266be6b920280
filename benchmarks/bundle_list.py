"""How good the list of bundles is, beside mlxtend's rules.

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
from goeswith.data import Indices, Shop
from goeswith.evaluation.bundle_list import judge_list

TOP = 50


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
    rules = mlxtend_rules(one_hot(earlier.baskets))
    for measure in ("support", "lift"):
        best = rules.sort_values(measure, ascending=False, kind="stable")
        sets = dict.fromkeys(map(frozenset.union, best["antecedents"], best["consequents"]))
        lists.append((f"mlxtend by {measure}", [np.array([*s]) for s in list(sets)[:TOP]], "-"))
    rows = []
    for name, sets, kinds in lists:
        s = judge_list(sets, later)
        rows.append(
            [name, f"{s.reach:.3f}", f"{s.hold:.2f}", s.products, f"{s.mean_size:.2f}", kinds]
        )
    print_table(["List", "Reach", "Hold", "Products", "Mean size", "Complements"], rows)
    found = [len(goeswith.Bundler().fit(_dealt_at_random(shop, s)).discover()) for s in range(5)]
    print(f"Bundles found with products dealt to the rows at random, five deals: {found}")


def _dealt_at_random(shop: Shop, seed: int) -> Shop:
    baskets = shop.orders.baskets
    items: Indices = np.random.default_rng(seed).permutation(baskets.indices)
    dealt = sparse.csr_array((baskets.data, items, baskets.indptr), baskets.shape, copy=True)
    dealt.sum_duplicates()
    dealt.data[:] = 1
    return replace(shop, orders=replace(shop.orders, baskets=dealt, revenue=None))


if __name__ == "__main__":
    main()
