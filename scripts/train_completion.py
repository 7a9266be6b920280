"""Train the completion trees that ship with goeswith, on training data only.

    python scripts/train_completion.py FOLDER_OF_DOMAINS ONLINE_RETAIL_FILE

It learns from the training sessions of bundlerec_generation and the first 80% of Online Retail's
orders. Both are augmented into smaller and poorer shops, so that one model serves any kind of shop.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

import goeswith
from goeswith.completion.training import examples, in_turn, label_examples, train
from goeswith.data import GUEST, Bundle, Catalogue, Orders, Shop, row_of
from goeswith.evaluation import Generation, Plan
from goeswith.evaluation.generation import is_generation
from goeswith.evaluation.own_orders import LARGEST_CART
from goeswith.learning import SETTINGS, Group
from goeswith.learning.shipped import ship
from goeswith.signals import Signals
from goeswith.text import open_encoder, parse_title
from goeswith.workers import one_blas_thread

TRAINING_SHARE = 0.8
# Online Retail's products and orders that each smaller shop keeps, and how its titles are shown.
SMALLER_SHOPS = (
    *((15, 150, "plain"), (15, 1000, "untitled"), (30, 3000, "shuffled"), (40, 10_000, "lexical")),
    *((60, 10_000, "shuffled"), (100, 400, "shuffled"), (100, 10_000, "untitled")),
    *((200, 10_000, "shuffled"), (300, 10_000, "plain"), (300, 60, "plain")),
    *((2000, 500, "plain"), (2000, 2500, "only categories"), (2000, 10_000, "untitled")),
)
# How each made-up shop's titles are shown, and how many bundles lend it theirs.
HABIT_SHOPS = (
    *(("plain", 3), ("lexical", 3), ("plain", 4), ("lexical", 5)) * 2,
    ("plain", 15),
    ("plain", 50),
)
RNG = np.random.default_rng(0)


def shown(shop: Shop, way: str = "plain") -> Signals:
    catalogue = shop.catalogue
    if "categories" in way:
        parsed = map(parse_title, catalogue.titles)
        paths = [f"{title.family} > {title.sort}" if title.family else "" for title in parsed]
        catalogue = replace(catalogue, categories=paths)
    if way in ("untitled", "only categories"):
        catalogue = replace(catalogue, titles=[""] * len(catalogue))
    if way == "shuffled":
        catalogue = replace(catalogue, titles=RNG.permutation(catalogue.titles).tolist())
    encoder = open_encoder("lexical" if way == "lexical" else "minilm")
    return Signals(replace(shop, catalogue=catalogue), encoder)


def later_carts(signals: Signals, later: Orders, count: int) -> Iterator[Group]:
    soon = np.flatnonzero((later.sizes > 1) & (later.sizes <= LARGEST_CART))[:1200]
    carts = (RNG.permutation(row_of(later.baskets, order)) for order in np.resize(soon, count))
    return examples(signals, carts, SETTINGS, RNG)


def order_examples(shop: Shop) -> Iterator[Group]:
    for share in (0.4, 0.55, 0.67, 0.78, 0.88):
        earlier, later = shop.orders.split(share)
        yield from later_carts(shown(replace(shop, orders=earlier)), later, 3000)
    odds = shop.orders.baskets.sum(axis=0, dtype=float) ** 2
    for at, (products, most, way) in enumerate(SMALLER_SHOPS):
        kept = np.sort(RNG.choice(len(odds), products, replace=False, p=odds / odds.sum()))
        orders = Orders(baskets=shop.orders.baskets[:, kept], customers=shop.orders.customers)
        orders = replace(orders, times=shop.orders.times).take(np.flatnonzero(orders.sizes))
        if at % 2 == 0:  # a steady shop of guests
            orders = orders.take(RNG.permutation(len(orders)))
            orders = replace(orders, times=None, customers=np.full(len(orders), GUEST))
        earlier, later = orders.split(TRAINING_SHARE)
        titles = [shop.catalogue.titles[item] for item in kept]
        catalogue = Catalogue.of(shop.catalogue.ids.texts(kept), titles=titles)
        smaller = Shop(catalogue=catalogue, orders=earlier.take(np.arange(len(earlier))[-most:]))
        later = later.take(np.flatnonzero(later.sizes <= 10))
        yield from later_carts(shown(smaller, way), later, 500)


def bundle_examples(shop: Shop) -> Iterator[Group]:
    yield from label_examples(shown(shop), SETTINGS, RNG)
    for way in ("lexical", "categories"):
        yield from islice(label_examples(shown(shop, way), SETTINGS, RNG), 250)
    bundles = [row_of(shop.bundle_items, bundle) for bundle in range(len(shop.bundles))]
    bare = Shop(catalogue=shop.catalogue, orders=Orders.of([], len(shop.catalogue)))
    yield from examples(shown(bare), in_turn(bundles[::3], RNG), SETTINGS, RNG)


def habit_examples(shop: Shop) -> Iterator[Group]:
    """Made-up orders over real titles, where unrelated products are bought together by habit.

    The real shops hold too few such pairs to show that repeated orders outweigh a like title.
    """
    for way, size in HABIT_SHOPS:
        chosen = [shop.bundles[at].items for at in RNG.choice(len(shop.bundles), size, False)]
        ids = sorted({item for items in chosen for item in items})
        titles = [shop.catalogue.titles[item] for item in shop.catalogue.ids.numbers(ids)]
        catalogue = Catalogue.of(ids, titles=titles)
        habits = [RNG.choice(len(ids), RNG.integers(2, 5), False) for _ in range(size)]
        repeated = [habit for habit in habits for _ in range(RNG.geometric(0.12))]
        stray = [RNG.choice(len(ids), RNG.integers(1, 4)) for _ in range(RNG.integers(size * 20))]
        offered = [RNG.choice(len(ids), 2, False) for _ in range(size // 4)]
        bundles = [Bundle(str(n), catalogue.ids.texts(one)) for n, one in enumerate(offered)]
        orders = Orders.of(repeated + stray, len(ids))
        made_up = Shop(catalogue=catalogue, orders=orders, bundles=bundles)
        sets = [*map(catalogue.ids.numbers, chosen), *repeated, *offered * 8]
        some = (sets[at] for at in RNG.permutation(len(sets))[:50])
        groups = examples(shown(made_up, way), in_turn(some, RNG), SETTINGS, RNG)
        yield from (group._replace(weight=2) for group in groups)


def all_examples(domains: list[Path], export: Path) -> Iterator[Group]:
    shop = goeswith.read(export)
    yield from order_examples(replace(shop, orders=shop.orders.split(TRAINING_SHARE)[0]))
    for domain in domains:
        shop = Generation(domain).split(Plan(task="completion")).shop
        yield from (*bundle_examples(shop), *habit_examples(shop))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("domains", type=Path, help="the folder that holds the three domains")
    parser.add_argument("orders", type=Path, help="Online Retail's order file")
    arguments = parser.parse_args()
    domains = sorted(filter(is_generation, arguments.domains.iterdir()))
    if not domains:
        parser.error("no domain with a train.jsonl is in that folder")
    trees = train(all_examples(domains, arguments.orders), SETTINGS, seed=0)
    print("Wrote", ship("completion", {"candidates": trees}))


if __name__ == "__main__":
    with one_blas_thread():  # the same weights on any number of cores
        main()
