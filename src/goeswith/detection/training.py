"""Detection's two models, from labelled sessions."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from goeswith.data import Floats, Indices, InputError, Mask, Orders, Session, Shop, row_of
from goeswith.detection import pairs, subsets
from goeswith.learning import SETTINGS, Group, Settings, Trees, boost
from goeswith.learning.folds import FOLDS, label_folds
from goeswith.signals import Signals
from goeswith.workers import one_blas_thread

# Carts without a bundle are seldom labelled, so there is one of random products for so many labels.
LABELS_PER_RANDOM_CART = 6


class Weights(NamedTuple):
    """They look at no single coordinate of a title's vector, so they suit any trade."""

    pairs: Trees  # the logit that two products share a bundle, by their titles
    sets: Trees  # the logit that a candidate is exactly a bundle


class Example(NamedTuple):
    signals: Signals  # which have not seen this cart
    items: Indices
    bundles: Mask  # bundles by the cart's products
    table: Floats

    @classmethod
    def of(cls, signals: Signals, items: Indices, bundles: Iterable[Indices] = ()) -> "Example":
        members = np.array([np.isin(items, bundle) for bundle in bundles], bool)
        return cls(
            signals, items, members.reshape(-1, len(items)), pairs.pair_table(signals, items)
        )


def train_weights(
    shops: Sequence[Signals], seed: int = 0, settings: Settings = SETTINGS
) -> Weights:
    """Weights for `BundleDetector(weights=...)`, from the titles and labels of these shops."""
    rng = np.random.default_rng(seed)
    with one_blas_thread():
        return train([one for shop in shops for one in examples(shop, rng)], seed, settings)


def examples(signals: Signals, rng: np.random.Generator) -> Iterator[Example]:
    """Every other cart is also shown in a shop that has neither orders nor labels."""
    shop, products = signals.shop, len(signals.shop.catalogue)
    bare = signals.with_shop(Shop(catalogue=shop.catalogue, orders=Orders.of([], products)))
    for rest, sessions in label_folds(signals):
        carts = [
            (_with_noise(one, signals, rng), [row_of(shop.bundle_items, n) for n in one.bundles])
            for one in sessions
        ]
        for size in rng.integers(2, 7, len(sessions) // LABELS_PER_RANDOM_CART).clip(0, products):
            carts.append((np.sort(rng.choice(products, size, replace=False)), []))
        yield from (Example.of(rest, *cart) for cart in carts)
        yield from (Example.of(bare, *cart) for cart in carts[::2])


def train(carts: Sequence[Example], seed: int, settings: Settings) -> Weights:
    if not carts:
        raise InputError("Detection weights cannot be trained without labelled bundles.")
    groups, folds = [], [cart.items.sum() % FOLDS for cart in carts]
    for _, items, bundles, table in carts:
        shared = (bundles.T @ bundles)[np.triu_indices(len(items), 1)]
        # A long cart must not drown the others.
        groups.append(Group(table, shared, weight=5 / (len(items) - 1)))

    def pair_trees(left_out: int | None = None) -> Trees:
        kept = (group for group, fold in zip(groups, folds, strict=True) if fold != left_out)
        return boost(pairs.FEATURES, kept, settings.pair_trees, seed)

    # The second model learns from probabilities of carts that the first has not seen.
    sets = []
    for fold in range(FOLDS):
        trees = pair_trees(fold)
        for signals, items, bundles, table in compress(carts, np.equal(folds, fold)):
            likely = pairs.probabilities(signals, items, trees(table), settings)
            for found in subsets.candidates_in(likely, settings):
                exact = (found.members[:, None] == bundles).all(axis=2).any(axis=1)
                sets.append(Group(found.table, exact, subsets.BASE_LOGIT))
    return Weights(pair_trees(), boost(subsets.FEATURES, sets, settings.set_trees, seed))


def _with_noise(session: Session, signals: Signals, rng: np.random.Generator) -> Indices:
    """A bundle that was labelled in no session is learned among a few random products."""
    extra = 0 if signals.shop.sessions else rng.integers(5)
    return np.union1d(session.items, rng.integers(len(signals.shop.catalogue), size=extra))
