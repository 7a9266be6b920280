"""Teaching a blend, from carts whose missing product is known."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeAlias

import numpy as np

from goeswith.completion.blend import Blend
from goeswith.completion.shortlists import CONTEXT, FEATURES, Shortlists
from goeswith.data import Floats, Indices, Shop, row_of
from goeswith.signals import Signals

Case: TypeAlias = tuple[Indices, int]  # a cart, and the product that it lacks

SHOWN = 5
_CASES_PER_STEP = 32
_DECAY = 0.02
_LARGEST_LABEL = 30  # a longer list is a shelf, not a bundle
_LABELS_TO_RETRAIN = 200  # fewer still count as evidence, but would only unsettle the blend
_PRODUCTS_TO_RETRAIN = 20_000
_FOLDS = 3


@dataclass(frozen=True, eq=False)
class Lesson:
    """One shop's evidence, and cases that had no part in making it."""

    partners: Indices
    features: Floats  # products by partners by features
    cases: Sequence[Case]

    @classmethod
    def of(cls, signals: Signals, sets: Iterable[Indices], rng: np.random.Generator) -> Self:
        """Hide each product of each set in turn, and show a few of the others."""
        shortlists = Shortlists(signals)
        partners = shortlists.partners
        cases = [
            (rng.permutation(items[items != hidden])[:SHOWN], int(hidden))
            for items in sets
            for hidden in items
        ]
        features = [shortlists.features(rows).astype(np.float16) for rows in shortlists.blocks()]
        return cls(
            partners,
            np.ascontiguousarray(np.concatenate(features, axis=1).transpose(1, 2, 0)),
            [(cart, hidden) for cart, hidden in cases if hidden in partners[cart]],
        )

    def gradients(self, blend: Blend, rng: np.random.Generator) -> list[Floats]:
        """Of the loss on some cases: minus the log of the hidden product's share of the weight."""
        drawn = [self.cases[at] for at in rng.integers(len(self.cases), size=_CASES_PER_STEP)]
        carts, hidden = zip(*drawn, strict=True)
        shown = np.concatenate(carts)
        case = np.repeat(np.arange(len(drawn)), list(map(len, carts)))[:, None]
        partners = self.partners[shown]
        pairs = self.features[shown].reshape(partners.size, -1).astype(np.float32)
        activations = blend.activations(pairs.T)
        logs = activations[-1].reshape(partners.shape)
        in_cart = np.zeros((len(drawn), len(self.partners)), bool)
        in_cart[case, shown[:, None]] = True
        weights = np.exp(logs) * ~in_cart[case, partners]
        right = weights * (partners == np.array(hidden)[case])
        shares = [w / np.bincount(case[:, 0], w.sum(axis=1))[case] for w in (weights, right)]
        # Shares leave the weights' common scale free, so the second term keeps it from drifting.
        slopes = (shares[0] - shares[1]) / len(drawn) + 1e-3 * logs.mean() / logs.size
        return blend.gradients(activations, slopes.ravel().astype(np.float32))


def blend_for(signals: Signals, shipped: bool, rng: np.random.Generator) -> Blend:
    """The shipped blend or an untrained one, trained further where the shop has many labels."""
    blend = Blend.load() if shipped else Blend.untrained(FEATURES, rng)
    labels = len(_teaching_bundles(signals.shop))
    if labels < _LABELS_TO_RETRAIN or len(signals.shop.catalogue) > _PRODUCTS_TO_RETRAIN:
        return blend
    steps, rate = (150, 0.001) if shipped else (500, 0.01)
    return train(blend, label_lessons(signals, _FOLDS, rng), steps, rate, rng)


def label_lessons(signals: Signals, folds: int, rng: np.random.Generator) -> Iterator[Lesson]:
    """Each fold of the shop's bundles, against the evidence of the shop without that fold."""
    shop = signals.shop
    bundles = _teaching_bundles(shop)
    sets = [row_of(shop.bundle_items, bundle) for bundle in bundles]
    # The order in which a bundle was seen gives it away, so it leaves with the bundle.
    sources = [signals.orders.holding(items)[-1:] for items in sets]
    fold_of = np.array([source[0] if len(source) else at for at, source in enumerate(sources)])
    for fold in range(folds):
        held = fold_of % folds == fold
        gone = [order for at in np.flatnonzero(held) for order in sources[at]]
        rest = replace(
            shop,
            orders=shop.orders.take(np.setdiff1d(np.arange(len(shop.orders)), gone)),
            bundles=[shop.bundles[bundle] for bundle in bundles[~held]],
            sessions=(),
        )
        without = Signals(rest, signals.titles.encoder)
        without.titles = signals.titles
        yield Lesson.of(without, (sets[at] for at in np.flatnonzero(held)), rng)


def train(
    blend: Blend, lessons: Iterable[Lesson], steps: int, rate: float, rng: np.random.Generator
) -> Blend:
    """The blend after some steps of AdamW, each on a lesson drawn at random."""
    usable = [lesson for lesson in lessons if lesson.cases]
    blend = Blend([layer.copy() for layer in blend.layers])
    moments = [(np.zeros_like(layer), np.zeros_like(layer)) for layer in blend.layers]
    for step in range(1, steps + 1 if usable else 0):
        gradients = usable[rng.integers(len(usable))].gradients(blend, rng)
        for layer, gradient, (mean, square) in zip(blend.layers, gradients, moments, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            move = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
            layer -= rate * (1 - step / steps) * (move + _DECAY * layer)
        blend.constrain(CONTEXT)
    return blend


def _teaching_bundles(shop: Shop) -> Indices:
    sizes = np.diff(shop.bundle_items.indptr)
    return np.flatnonzero((sizes > 1) & (sizes <= _LARGEST_LABEL))
