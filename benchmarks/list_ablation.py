"""What each factor of the list's worth brings, on validation splits of several shops.

python -m benchmarks.list_ablation ORDERS[,PRODUCTS]... [--top 10]

The last 20% of each shop's orders is never read. The rest is split 80:20, its first part again, and
that one's once more. Figures are means over the three splits; the last four also over the shops.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

import goeswith
from goeswith.cli.terminal import print_table
from goeswith.data import Floats, Shop, filling
from goeswith.discovery import Rules, Scope, Shortlist, kind_of_items, search
from goeswith.discovery.settings import DEFAULTS, Settings
from goeswith.evaluation.bundle_list import judge_list, judged_orders, shuffled

SPLITS = 3
NEUTRAL = {
    "size_gain": 1,
    "pick_gain": 1,
    "deal": 1,
    "mixed_slot": 1,
    "another_pick": 1,
    "shrinkage": 0,
    "trend_power": 0,
    "collection": 1,
    "incoherent": 1,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shops", nargs="+", type=lambda given: given.split(","))
    parser.add_argument("--top", type=int, default=10)
    options = parser.parse_args()
    variants = {"default": DEFAULTS}
    variants |= {f"no {name}": replace(DEFAULTS, **{name: off}) for name, off in NEUTRAL.items()}
    shops = (
        goeswith.read(orders, products=next(iter(more), None)) for orders, *more in options.shops
    )
    figures = np.array([_ablate(shop, list(variants.values()), options.top) for shop in shops])
    rows = [
        [name, *(f"{x:.3f}" for x in of[:, 0]), *(f"{x:.2f}" for x in of[:, 1:].mean(axis=0))]
        for name, of in zip(variants, figures.swapaxes(0, 1), strict=True)
    ]
    gains = [f"Gain, {Path(orders).parent.name}" for orders, *_ in options.shops]
    print_table(["Settings", *gains, "Hold", "Size", "Complements", "Coherence"], rows)


def _ablate(shop: Shop, variants: list[Settings], top: int) -> Floats:
    figures = np.zeros((SPLITS, len(variants), 5))
    earlier, _ = shop.orders.split(0.8)
    for split in range(SPLITS):
        earlier, later = earlier.split(0.8)
        by_chance = shuffled(judged_orders(later))
        model = goeswith.Bundler().fit(replace(shop, orders=earlier))
        scope = Scope.of(Rules(), shop.catalogue, model.signals)
        types, coherence = model.signals.types, model.explainer.coherence
        for variant, settings in enumerate(variants):
            if sets := search(scope, types, coherence, Shortlist((), ()), top, settings=settings):
                scores, usual = judge_list(sets, later), [np.array(filling(s)) for s in sets]
                figures[split, variant] = (
                    scores.reach - judge_list(sets, by_chance).reach,
                    scores.hold,
                    scores.mean_size,
                    np.mean([kind_of_items(items, types) == "complement" for items in usual]),
                    np.mean([coherence(items) for items in usual]),
                )
    return figures.mean(axis=0)


if __name__ == "__main__":
    main()
