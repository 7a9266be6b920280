"""How good the list of bundles is, beside recent pairs and mlxtend's rules.

python -m benchmarks.bundle_list ORDERS[,PRODUCTS]... [--validation] [--shuffles 5]

Lists come from the earliest 80% of orders and are judged on the rest. With --validation the same
is done inside that 80%, which is where the settings were chosen.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

import goeswith
from benchmarks.peers import mlxtend_rules, one_hot
from goeswith.cli.terminal import print_table
from goeswith.data import Indices, Orders, Shop, Slots, top_k
from goeswith.evaluation.bundle_list import judge_list, judged_orders, shuffled
from goeswith.signals import OrderSignals

FIRST, TOP = 10, 50
PAIRS_HALF_LIFE_DAYS = 30
# No rarer product can be in one of mlxtend's rules, and a table of them all may not fit in memory.
RAREST = 0.001


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shops", nargs="+", type=lambda given: given.split(","))
    parser.add_argument("--validation", action="store_true")
    parser.add_argument("--shuffles", type=int, default=5)
    options = parser.parse_args()
    for orders, *more in options.shops:
        print(orders)
        shop = goeswith.read(orders, products=next(iter(more), None))
        earlier, later = shop.orders.split(0.8)
        if options.validation:
            earlier, later = earlier.split(0.8)
        _judge(_lists(replace(shop, orders=earlier)), later)
        shuffles = (replace(shop, orders=shuffled(shop.orders, n)) for n in range(options.shuffles))
        found = [len(goeswith.Bundler().fit(other).discover()) for other in shuffles]
        print(f"Bundles found with products swapped between orders at random: {found}", flush=True)


def _judge(lists: Iterator[tuple[str, Sequence[Slots]]], later: Orders) -> None:
    rows, by_chance = [], shuffled(judged_orders(later))
    for name, bundles in lists:
        s = judge_list(bundles, later)
        gain = s.reach - judge_list(bundles, by_chance).reach
        figures = f"{gain:.3f}", f"{s.reach:.3f}", f"{s.hold:.2f}", s.products, f"{s.mean_size:.2f}"
        rows.append([name, len(bundles), *figures])
    print_table(["List", "Bundles", "Gain", "Reach", "Hold", "Products", "Mean size"], rows)


def _lists(shop: Shop) -> Iterator[tuple[str, Sequence[Slots]]]:
    model, orders = goeswith.Bundler().fit(shop), shop.orders

    def ours(top: int, **rules: list[str]) -> list[Slots]:
        numbers = shop.catalogue.ids.numbers
        found = model.discover(top, rules)
        return [[s.converted(lambda ids: numbers(ids).tolist()) for s in b.slots] for b in found]

    yield f"goeswith --top {FIRST}", ours(FIRST)
    yield f"goeswith, first {FIRST} of {TOP}", ours(TOP)[:FIRST]
    yield f"goeswith --top {FIRST}, fixed sets", ours(FIRST, shapes=["fixed"])
    pairs = _recent_pairs(orders.take(np.flatnonzero(orders.sizes <= 50)))
    yield "recent pairs", pairs[:FIRST]
    common = np.flatnonzero(OrderSignals(orders).counts >= RAREST * len(orders))
    rules = mlxtend_rules(one_hot(orders.baskets[:, common]))
    for measure in ("support", "lift"):
        best = rules.sort_values(measure, ascending=False, kind="stable")
        sets = dict.fromkeys(map(frozenset.union, best["antecedents"], best["consequents"]))
        yield f"mlxtend by {measure}", [common[[*items]] for items in list(sets)[:FIRST]]
    yield f"goeswith, {TOP} fixed sets", ours(TOP, shapes=["fixed"])
    yield f"{TOP} recent pairs", pairs


def _recent_pairs(orders: Orders) -> list[Indices]:
    """The pairs in most orders, where an order's weight halves with its age."""
    ages = OrderSignals(orders).ages
    weighted = orders.baskets.multiply(0.5 ** (ages[:, None] / PAIRS_HALF_LIFE_DAYS))
    pairs = sparse.triu(orders.baskets.T @ weighted, 1)
    return list(np.column_stack(pairs.coords)[top_k(pairs.data, TOP)])


if __name__ == "__main__":
    main()
