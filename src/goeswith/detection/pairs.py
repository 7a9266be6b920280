"""The probability that two products of a cart share a bundle."""

import numpy as np

from goeswith.data import Floats, Indices
from goeswith.data.arrays import overlaps
from goeswith.learning import Settings
from goeswith.signals import Signals
from goeswith.signals.pairs import PAIR_FEATURES

_ONE_SIDED = [PAIR_FEATURES.index(name) for name in ("own_loyalty", "other_loyalty")]
# These are also set against what each product has with the rest of the cart.
_COMPARED = ("vector", "broad", "topic", "context", "canonical", "loyal_words")
_VIEWS = ("gap_low", "gap_high", "mean_low", "mean_high", "excess", "common")
FEATURES = (*PAIR_FEATURES, *(f"{name}_{view}" for view in _VIEWS for name in _COMPARED), "size")
_CERTAINTY = 0.99  # no pair is surer than this, either way
_BUNDLE_EVIDENCE = 0.85  # of each of the shop's bundles that holds a pair


def pair_table(signals: Signals, items: Indices) -> Floats:
    """`FEATURES` by the cart's pairs, in the order of `np.triu_indices`."""
    count, (first, second) = len(items), np.triu_indices(len(items), 1)
    table = signals.pairs.between(items, items)
    table[_ONE_SIDED] = np.sort(table[_ONE_SIDED], axis=0)
    compared = table[[PAIR_FEATURES.index(name) for name in _COMPARED]]
    compared[:, np.arange(count), np.arange(count)] = 0
    own, best, means = compared[:, first, second], compared.max(2), compared.sum(2) / (count - 1)
    views = [
        *np.sort([own - best[:, first], own - best[:, second]], axis=0),
        *np.sort([means[:, first], means[:, second]], axis=0),
        own - (means[:, first] + means[:, second]) / 2,
        (compared.clip(0) @ compared.clip(0))[:, first, second] / max(count - 2, 1),
    ]
    size = np.full((1, len(first)), count)
    return np.concatenate([table[:, first, second], *views, size], dtype=np.float32)


def probabilities(signals: Signals, items: Indices, logits: Floats, settings: Settings) -> Floats:
    """Products by products. Titles, orders and the shop's bundles can each join a pair alone."""
    by_titles = np.zeros((len(items), len(items)), np.float32)
    by_titles[np.triu_indices(len(items), 1)] = sigmoid(logits)
    titled = signals.titles.titled[items]
    by_titles = (by_titles + by_titles.T) * np.outer(titled, titled)
    by_orders, plausible = _in_orders(signals, items, settings.bundle_share)
    unbundled = (1 - _BUNDLE_EVIDENCE) ** overlaps(signals.bundles_with, items, items)
    apart = (1 - by_titles * plausible) * (1 - by_orders) * unbundled
    likely = (1 - apart).clip(1 - _CERTAINTY, _CERTAINTY).astype(np.float32)
    np.fill_diagonal(likely, 0)
    return likely


def sigmoid(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def _in_orders(signals: Signals, items: Indices, bundle_share: float) -> tuple[Floats, Floats]:
    """How surely the orders join each pair, and how far they still let its titles do so."""
    shared, _, expected = signals.orders.cooccurrence.among(items)
    rarer = np.minimum.outer(shared.diagonal(), shared.diagonal())
    # The square root of a count has a standard error of a half.
    at_least = np.maximum(np.sqrt(shared) - 1, 0) ** 2
    room = np.maximum(rarer - expected, 0)
    share = np.maximum(at_least - expected, 0) / (room + 2)
    # The Poisson likelihood of the count for a bundle, over that for chance.
    extra = bundle_share * room
    log_ratio = shared * np.log1p(extra / (expected + 0.05)) - extra
    return share**2 / (share**2 + bundle_share**2), np.exp(np.minimum(log_ratio, 0))
