"""Train the detection weights that ship with goeswith, on training splits only.

goeswith data get bundlerec_generation
python scripts/train_detection.py FOLDER_OF_DOMAINS
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from goeswith.data import Catalogue, Orders, Shop, row_of
from goeswith.detection.detector import weights_name
from goeswith.detection.training import Example, examples, train
from goeswith.evaluation import Generation, Plan
from goeswith.evaluation.generation import is_generation
from goeswith.learning import SETTINGS
from goeswith.learning.shipped import ship
from goeswith.signals import Signals
from goeswith.text import Encoder, open_encoder
from goeswith.text.encoders import DEFAULT, LEXICAL
from goeswith.workers import one_blas_thread

SMALL_SHOPS, CARTS_EACH = 60, 5


def small_shop(shops: list[Shop], encoder: Encoder, rng: np.random.Generator) -> Iterator[Example]:
    """A few bundles among stray products of every trade. One trade can't show what is unrelated."""
    titles, bundles = [], []
    for at in rng.integers(len(shops), size=rng.choice([2, 3, 6, 20])):
        items = row_of(shops[at].bundle_items, rng.integers(len(shops[at].bundles)))[:5]
        bundles.append(np.arange(len(items)) + len(titles))
        titles += [shops[at].catalogue.titles[item] for item in items]
    strays = np.arange(3 + len(bundles)) + len(titles)
    titles += [rng.choice(shops[at % len(shops)].catalogue.titles) for at in strays]
    if rng.random() < 0.5:  # as short as most shops' own
        titles = [" ".join(title.split()[:5]) for title in titles]
    catalogue = Catalogue.of(list(map(str, range(len(titles)))), titles=titles)
    signals = Signals(Shop(catalogue=catalogue, orders=Orders.of([], len(titles))), encoder)
    for count in rng.integers(3, size=CARTS_EACH):
        held = [bundles[at] for at in rng.choice(len(bundles), count, replace=False)]
        noise = rng.choice(strays, rng.integers(0 if held else 2, 6), replace=False)
        if len(items := np.sort(np.concatenate([*held, noise]))) > 1:
            yield Example.of(signals, items, held)


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the shipped detection weights.")
    parser.add_argument("data", type=Path, help="the folder that holds the three domains")
    domains = sorted(filter(is_generation, parser.parse_args().data.glob("*")))
    if not domains:
        parser.error("that folder holds no domain with a train.jsonl")
    shops = [Generation(domain).split(Plan(task="detection")).shop for domain in domains]
    for encoder in map(open_encoder, (DEFAULT, LEXICAL)):
        rng = np.random.default_rng(0)
        carts = [cart for shop in shops for cart in examples(Signals(shop, encoder), rng)]
        carts += [cart for _ in range(SMALL_SHOPS) for cart in small_shop(shops, encoder, rng)]
        print("Wrote", ship(weights_name(encoder.name), train(carts, 0, SETTINGS)._asdict()))


if __name__ == "__main__":
    with one_blas_thread():  # the same weights on any number of cores
        main()
