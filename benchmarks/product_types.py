"""How well types are inferred, against each shop's own types with those columns hidden.

python -m benchmarks.product_types PRODUCTS...

Each is a products file with a type or category column, or a BundleRec domain folder.
"""

import argparse
import time
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace
from pathlib import Path

import goeswith
from goeswith.cli.terminal import print_table
from goeswith.data import Shop
from goeswith.signals import Signals
from goeswith.signals.types.table import spelling_key


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("products", nargs="+", type=Path)
    rows = []
    for path in parser.parse_args().products:
        shop = goeswith.read(path) if path.is_dir() else goeswith.read(products=path)
        rows.append([path.stem, *_scores(shop)])
    columns = ["Products", "Title's noun", "Types", "Groups", "With tags", "Seconds"]
    print_table(["B-cubed F1", *columns], rows)


def b_cubed(found: Sequence[Hashable], truth: Sequence[Hashable]) -> float:
    both, ours, theirs = Counter(zip(found, truth, strict=True)), Counter(found), Counter(truth)
    precision = sum(count**2 / ours[a] for (a, _), count in both.items()) / len(found)
    recall = sum(count**2 / theirs[b] for (_, b), count in both.items()) / len(found)
    return 2 * precision * recall / (precision + recall)


def _scores(shop: Shop) -> list[str]:
    catalogue, blank = shop.catalogue, [""] * len(shop.catalogue)
    own = [type_ or path for type_, path in zip(catalogue.types, catalogue.categories, strict=True)]
    judged = [item for item, label in enumerate(own) if label and catalogue.titles[item]]
    truth = [spelling_key(own[item]) for item in judged]
    tagged = replace(catalogue, types=blank, categories=blank)
    bare = Signals(replace(shop, catalogue=replace(tagged, tags=[()] * len(blank))))
    start = time.process_time()
    levels = [bare.types.numbers, bare.types.groups]
    seconds = time.process_time() - start
    levels.append(Signals(replace(shop, catalogue=tagged)).types.numbers)
    nouns = [bare.titles.parsed(item).sort or item for item in judged]
    scores = [b_cubed(found, truth) for found in (nouns, *(level[judged] for level in levels))]
    return [f"{len(judged):,}", *(f"{score:.2f}" for score in scores), f"{seconds:.2f}"]


if __name__ == "__main__":
    main()
