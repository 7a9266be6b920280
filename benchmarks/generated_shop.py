"""A made-up shop of any size, with skewed sales and planted bundles.

python -m benchmarks.generated_shop FOLDER [--lines N] [--products N] [--bundles N] [--skew X]
"""

import argparse
import json
from pathlib import Path

import numpy as np
import polars as pl

LINES_PER_PART = 1_000_000
PLANTED_SHARE = 0.05  # of orders
KEPT_SHARE = 0.9  # of a planted bundle's products, in one order

_LOOKS = "Blue Red Green Ivory Slate Amber Striped Floral Plain Rustic Classic Slim".split()
_MATERIALS = "Oak Steel Linen Glass Brass Cotton Bamboo Enamel Leather Wool".split()
_THINGS = (
    "Teapot Mug Plate Bowl Jug Lamp Cushion Blanket Candle Vase Clock Mirror Basket Notebook "
    "Pen Wallet Belt Scarf Gloves Hat Trowel Planter Lantern Tray Knife Spoon Apron Towel Brush "
    "Comb Stool Shelf Hook Frame Rug Bottle Flask Kettle Pan Whisk"
).split()
_SYLLABLES = ("al bor cam del en far gil hol is jor kel lum mar nor os pel ros sel tam ver").split()


def write_shop(folder: Path, lines: int, products: int, bundles: int, skew: float) -> None:
    """Write orders/part-*.parquet, products.parquet and planted.json."""
    rng = np.random.default_rng(0)
    (folder / "orders").mkdir(parents=True, exist_ok=True)
    catalogue = _catalogue(products, rng)
    catalogue.write_parquet(folder / "products.parquet")
    popularity = rng.permutation(1 / (np.arange(products) + 20.0) ** skew)
    # Planted products have unrelated titles, so only the orders can give them away.
    members = rng.choice(products, (bundles, 5), replace=False)
    members[np.arange(5) >= rng.integers(2, 6, bundles)[:, None]] = -1
    parts = -(-lines // LINES_PER_PART)
    for part in range(parts):
        orders, items = _lines(lines // parts, popularity / popularity.sum(), members, rng)
        count = orders[-1] + 1
        seconds = (part + np.arange(count) / count) / parts * 365 * 86400
        times = np.datetime64("2025-01-01", "ms") + seconds.astype("timedelta64[s]")
        table = {
            "order": part * LINES_PER_PART + orders,
            "customer": rng.integers(1, lines // 15, count)[orders],
            "time": times[orders],
            "item": catalogue["item"].gather(items),
            "quantity": rng.integers(1, 4, len(items)),
            "price": catalogue["price"].gather(items),
        }
        pl.DataFrame(table).write_parquet(folder / "orders" / f"part-{part:03}.parquet")
    planted = [catalogue["item"].gather(row[row >= 0]).to_list() for row in members]
    (folder / "planted.json").write_text(json.dumps(planted))


def _catalogue(products: int, rng: np.random.Generator) -> pl.DataFrame:
    ranges = ["".join(name).title() for name in rng.choice(_SYLLABLES, (products, 3))]
    words = (rng.choice(kind, products) for kind in (_LOOKS, _MATERIALS, _THINGS))
    return pl.DataFrame(
        {
            "item": [f"P{number:06}" for number in range(products)],
            "title": [" ".join(title) for title in zip(ranges, *words, strict=True)],
            "price": rng.lognormal(2.5, 0.7, products).round(2),
        }
    )


def _lines(
    lines: int, popularity: np.ndarray, members: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    orders = np.repeat(np.arange(lines), rng.geometric(0.25, lines))[:lines]
    items = rng.choice(len(popularity), lines, p=popularity)
    chosen = np.flatnonzero(rng.random(orders[-1]) < PLANTED_SHARE)
    demand = 1 / (np.arange(len(members)) + 10.0)
    planted = members[rng.choice(len(members), len(chosen), p=demand / demand.sum())]
    kept = (planted >= 0) & (rng.random(planted.shape) < KEPT_SHARE)
    orders = np.concatenate([orders, chosen[np.nonzero(kept)[0]]])
    in_order = np.argsort(orders, kind="stable")[:lines]
    return orders[in_order], np.concatenate([items, planted[kept]])[in_order]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--lines", type=int, default=20_000_000)
    parser.add_argument("--products", type=int, default=200_000)
    parser.add_argument("--bundles", type=int, default=200)
    parser.add_argument("--skew", type=float, default=0.9, help="the exponent of Zipf's law")
    write_shop(**vars(parser.parse_args()))
