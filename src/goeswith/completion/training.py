"""Training examples for completion: carts whose missing product is known."""

from collections.abc import Iterable, Iterator

import numpy as np

from goeswith.completion.features import FEATURES, CartFeatures
from goeswith.data import Floats, Indices, row_of
from goeswith.learning import Group, Settings, Trees, boost
from goeswith.learning.folds import label_folds
from goeswith.signals import Signals

SHOWN = 5
_ALL_NEGATIVES_UP_TO = 16  # below this rank, they are sampled
_RISING = (
    *("prior_gap", "mean_confidence", "max_confidence", "mean_orders", "bundles"),
    *("mean_category", "mean_department", "mean_vendor"),
)


def base_scores(table: Floats) -> Floats:
    """What the trees add to."""
    return 0.5 * table[FEATURES.index("prior_gap")]


def examples(
    signals: Signals, sets: Iterable[Indices], settings: Settings, rng: np.random.Generator
) -> Iterator[Group]:
    """Each set's first product is hidden. The signals must not have seen the sets."""
    features = CartFeatures(signals, settings)
    for items in sets:
        candidates, table, _ = features.of(items[1 : SHOWN + 1])
        if (hidden := candidates == items[0]).any():
            chances = np.minimum(_ALL_NEGATIVES_UP_TO / np.arange(1, len(hidden) + 1), 1)
            kept = hidden | (rng.random(len(hidden)) < chances)
            yield Group(table[:, kept], hidden[kept], (base_scores(table) - np.log(chances))[kept])


def in_turn(sets: Iterable[Indices], rng: np.random.Generator) -> Iterator[Indices]:
    """Each set of two or more once for each of its products, which comes first."""
    for items in sets:
        for hidden in items if len(items) > 1 else ():
            yield np.append(hidden, rng.permutation(items[items != hidden]))


def label_examples(
    signals: Signals, settings: Settings, rng: np.random.Generator
) -> Iterator[Group]:
    """Every product of the shop's bundles, and every other one of their sessions."""
    members = signals.shop.bundle_items
    for rest, sessions in label_folds(signals):
        bundles = (row_of(members, bundle) for one in sessions for bundle in one.bundles)
        around = list(in_turn((np.unique(one.items) for one in sessions), rng))[::2]
        yield from examples(rest, [*in_turn(bundles, rng), *around], settings, rng)


def train(groups: Iterable[Group], settings: Settings, seed: int) -> Trees:
    return boost(FEATURES, groups, settings.completion_trees, seed, listwise=True, rising=_RISING)
