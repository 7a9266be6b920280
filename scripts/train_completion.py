"""Train the completion blend that ships with goeswith, on training data only.

    python scripts/train_completion.py FOLDER_OF_DOMAINS ONLINE_RETAIL_FILE

It learns from the training sessions of bundlerec_generation and the first 80% of Online Retail's
orders. Each is also shown in poorer guises, so that one blend serves any kind of shop.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

import goeswith
from goeswith.completion.blend import SHIPPED, Blend
from goeswith.completion.shortlists import FEATURES
from goeswith.completion.training import SHOWN, Fold, Lesson, label_folds, train
from goeswith.data import Catalogue, Orders, Shop, row_of
from goeswith.evaluation import Generation, Plan
from goeswith.evaluation.generation import is_generation
from goeswith.evaluation.own_orders import LARGEST_CART
from goeswith.signals import Signals
from goeswith.text import open_encoder, parse_title
from goeswith.workers import one_blas_thread

STEPS, RATE = 7000, 0.01
TRAINING_SHARE = 0.8
FULL_SHOP_REPEATS = 5  # how much oftener a whole shop is drawn than a guise
GUISES = ("lexical", "untitled", "categorised", "only categorised")
# Each made-up shop's guise, and how many bundles lend it their titles.
HABIT_SHOPS = (("plain", 4), ("lexical", 5), ("plain", 10), ("lexical", 25), ("plain", 150))


def in_guise(shop: Shop, guise: str = "plain") -> Signals:
    catalogue = shop.catalogue
    if "categorised" in guise:
        parsed = map(parse_title, catalogue.titles)
        paths = [f"{title.family} > {title.sort}" if title.family else "" for title in parsed]
        catalogue = replace(catalogue, categories=paths)
    if guise in ("untitled", "only categorised"):
        catalogue = replace(catalogue, titles=[""] * len(catalogue))
    encoder = open_encoder("lexical" if guise == "lexical" else "minilm")
    return Signals(replace(shop, catalogue=catalogue), encoder)


def narrowed(shop: Shop, products: int, rng: np.random.Generator) -> Shop:
    """The shop as it would be with only some products, mostly the better sellers."""
    odds = shop.orders.baskets.sum(axis=0, dtype=float) ** 2
    kept = np.sort(rng.choice(len(odds), products, replace=False, p=odds / odds.sum()))
    titles = [shop.catalogue.titles[item] for item in kept]
    orders = replace(shop.orders, baskets=shop.orders.baskets[:, kept], revenue=None)
    return Shop(
        catalogue=Catalogue.of(shop.catalogue.ids.texts(kept), titles=titles),
        orders=orders.take(np.flatnonzero(orders.sizes)),
    )


def cart_lesson(
    shop: Shop, share: float, rng: np.random.Generator, guise: str = "plain", most: int = 10**9
) -> Lesson:
    """Evidence from up to `most` orders before a point in time, and carts from just after it."""
    earlier, later = shop.orders.split(share)
    earlier = earlier.take(np.arange(len(earlier))[-most:])
    if guise == "timeless":
        earlier = replace(earlier, times=None)
    soon = np.flatnonzero((later.sizes > 1) & (later.sizes <= LARGEST_CART))[:1400]
    carts = [rng.permutation(row_of(later.baskets, order))[: SHOWN + 1] for order in soon.repeat(2)]
    return Lesson.of(Fold.of(in_guise(replace(shop, orders=earlier), guise), carts, rng))


def order_lessons(shop: Shop, rng: np.random.Generator) -> Iterator[Lesson]:
    for share in (0.4, 0.55, 0.67, 0.78, 0.88):
        yield from [cart_lesson(shop, share, rng)] * FULL_SHOP_REPEATS
    for guise in (*GUISES, "timeless"):
        yield cart_lesson(shop, rng.uniform(0.5, 0.88), rng, guise)
    for guise, most in (("plain", 60), ("plain", 500), ("lexical", 200), ("plain", 2500)):
        yield cart_lesson(shop, rng.uniform(0.3, 0.88), rng, guise, most)
    sizes = ((15, 100), (40, 3000), (100, 400), (300, 10_000))
    for (products, most), guise in product(sizes, ("timeless", "lexical", "untitled")):
        yield cart_lesson(narrowed(shop, products, rng), 0.8, rng, guise, most)


def bundle_lessons(shop: Shop, rng: np.random.Generator) -> Iterator[Lesson]:
    for lesson in map(Lesson.of, label_folds(in_guise(shop), 4, rng)):
        yield from [lesson] * 2
    for guise in ("lexical", "categorised", "untitled"):
        yield Lesson.of(next(label_folds(in_guise(shop, guise), 2, rng)))
    bundles = [row_of(shop.bundle_items, bundle) for bundle in range(len(shop.bundles))]
    bare = Shop(catalogue=shop.catalogue, orders=Orders.of([], len(shop.catalogue)))
    yield Lesson.of(Fold.of(in_guise(bare), bundles, rng))


def habit_lessons(shop: Shop, rng: np.random.Generator) -> Iterator[Lesson]:
    """Made-up orders over real titles, where unrelated products are bought together by habit.

    The real shops hold too few such pairs to show that repeated orders outweigh a like title.
    """
    for guise, size in HABIT_SHOPS:
        chosen = [shop.bundles[at].items for at in rng.choice(len(shop.bundles), size, False)]
        ids = sorted({item for items in chosen for item in items})
        titles = [shop.catalogue.titles[item] for item in shop.catalogue.ids.numbers(ids)]
        catalogue = Catalogue.of(ids, titles=titles)
        habits = [rng.choice(len(ids), rng.integers(2, 5), False) for _ in range(size)]
        repeated = [habit for habit in habits for _ in range(rng.geometric(0.12))]
        stray = [rng.choice(len(ids), rng.integers(1, 4)) for _ in range(rng.integers(size * 20))]
        made_up = Shop(catalogue=catalogue, orders=Orders.of(repeated + stray, len(ids)))
        sets = [*map(catalogue.ids.numbers, chosen), *repeated]
        yield Lesson.of(Fold.of(in_guise(made_up, guise), sets, rng))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("domains", type=Path, help="the folder that holds the three domains")
    parser.add_argument("orders", type=Path, help="Online Retail's order file")
    arguments = parser.parse_args()
    domains = sorted(filter(is_generation, arguments.domains.iterdir()))
    if not domains:
        parser.error("no domain with a train.jsonl is in that folder")
    rng = np.random.default_rng(0)
    shop = goeswith.read(arguments.orders)
    lessons = list(order_lessons(replace(shop, orders=shop.orders.split(TRAINING_SHARE)[0]), rng))
    for domain in domains:
        shop = Generation(domain).split(Plan(task="completion")).shop
        lessons += [*bundle_lessons(shop, rng), *habit_lessons(shop, rng)]
    blend = Blend.untrained(FEATURES, rng)
    train(blend, lessons, STEPS, RATE, rng).save(SHIPPED)
    print(f"Wrote {SHIPPED}")


if __name__ == "__main__":
    with one_blas_thread():  # the same weights on any number of cores
        main()
