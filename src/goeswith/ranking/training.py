"""Training examples from a shop's own bundle orders: some are hidden, and asked for back."""

from collections.abc import Iterator, Mapping

import numpy as np

from goeswith.data import Floats, row_of
from goeswith.learning import Group, Settings, Trees, boost
from goeswith.learning.folds import purchase_folds
from goeswith.ranking.collaborative import FROM_SALES, Collaborative
from goeswith.ranking.features import BundleFeatures, Features
from goeswith.workers import in_runs

FEWEST_PURCHASES, ENOUGH_CUSTOMERS = 400, 10_000
POSITIVES, NEGATIVES = 4, 96
NEW_SHARE = 0.2  # of bundles pass for new, so that the unsold can be ranked among the sold
CELLS_AT_ONCE = 500_000


def linear(features: Features, weights: Mapping[str, float]) -> Floats:
    return sum(
        (weights[name] * features[name] for name in weights if name in features), np.zeros(1)
    )


def can_learn(features: BundleFeatures) -> bool:
    """Whether enough bundles were sold to customers who bought something else as well."""
    if not len(features.shop.bundle_orders):
        return False
    bought = np.diff(features.purchases.indptr)
    histories = features.histories(np.flatnonzero(bought == 1))
    others = np.diff(histories.products.indptr) > histories.bought @ features.sizes
    return bool(bought[bought > 1].sum() + others.sum() >= FEWEST_PURCHASES)


def train(features: BundleFeatures, settings: Settings, seed: int) -> Trees:
    names, groups = zip(*examples(features, settings, np.random.default_rng(seed)), strict=True)
    return boost(names[0], groups, settings.ranking_trees, seed, listwise=True)


def examples(
    features: BundleFeatures, settings: Settings, rng: np.random.Generator
) -> Iterator[tuple[list[str], Group]]:
    """The features' names, and a customer's hidden purchases among sampled negatives."""
    bought, room = features.purchases.sign(), ENOUGH_CUSTOMERS
    # A bundle that never sold may never have been on offer, so it is nobody's negative.
    chances = np.sign(features.buyers) + features.buyers.astype(float) ** 0.6
    chances /= chances.sum()
    for rest, hidden in purchase_folds(features.signals, bought, rng):
        earlier = BundleFeatures(rest)
        collaborative = Collaborative(earlier)
        customers = rng.permutation(np.flatnonzero(np.diff(hidden.indptr)))
        customers = customers[earlier.has_history[customers]][:room]
        for part in in_runs(customers, CELLS_AT_ONCE // len(chances) + 1):
            drawn = rng.choice(len(chances), (len(part), POSITIVES + NEGATIVES), p=chances)
            kept = ~np.take_along_axis(bought[part].toarray() > 0, drawn, axis=1)
            offsets, targets = -np.log(NEGATIVES * chances[drawn]), np.zeros(drawn.shape)
            for row, customer in enumerate(part):
                taken = rng.permutation(row_of(hidden, customer))[:POSITIVES]
                at = row, slice(len(taken))
                drawn[at], kept[at], offsets[at], targets[at] = taken, True, 0, 1
            sold, picked = rng.random(drawn.shape) >= NEW_SHARE, {}
            for name, values in collaborative.of_customers(earlier.histories(part)).items():
                table = np.broadcast_to(values, (len(part), len(chances)))
                picked[name] = np.take_along_axis(table, drawn, 1) * (
                    sold | (name not in FROM_SALES)
                )
            picked["linear"] = linear(picked, settings.collaborative_weights)
            tables = np.stack(list(picked.values()), axis=1, dtype=np.float32)
            for *columns, wanted in zip(
                tables, targets, offsets + picked["linear"], kept, strict=True
            ):
                yield list(picked), Group(*(column[..., wanted] for column in columns))
        if not (room := room - len(customers)):
            return
