"""How often `detect` finds a bundle in random carts, and in a shop's real orders.

python -m benchmarks.random_carts ORDERS [--validation]

The model learns from the first 90% of the orders, and the real ones are those of the last tenth
with 4 to 8 products. With --validation, that is 80% and the next tenth.
"""

import argparse
from dataclasses import replace

import numpy as np

import goeswith
from goeswith.data import row_of

CARTS, SIZE = 500, 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("orders")
    parser.add_argument("--validation", action="store_true")
    arguments = parser.parse_args()
    shop = goeswith.read(arguments.orders)
    earlier, later = shop.orders.split(0.9)
    if arguments.validation:
        earlier, later = earlier.split(8 / 9)
    detector = goeswith.Bundler().fit(replace(shop, orders=earlier)).detector
    rng, sales = np.random.default_rng(0), earlier.baskets.sum(axis=0, dtype=float)
    real = np.flatnonzero((later.sizes >= 4) & (later.sizes <= 8))[:CARTS]
    kinds = {
        "random products": [rng.choice(len(sales), SIZE, False) for _ in range(CARTS)],
        "random lines": [
            rng.choice(len(sales), SIZE, False, sales / sales.sum()) for _ in range(CARTS)
        ],
        "later orders": [row_of(later.baskets, order) for order in real],
    }
    for kind, carts in kinds.items():
        share = np.mean([bool(detector.detect(cart)) for cart in carts])
        print(f"{kind}: a bundle in {share:.0%} of {len(carts)} carts")


if __name__ == "__main__":
    main()
