"""Teaching a blend, from carts whose missing product is known."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self, TypeAlias

import numpy as np

from goeswith.completion.blend import Blend
from goeswith.completion.shortlists import CONTEXT, Shortlists
from goeswith.data import Floats, Indices, Shop, row_of
from goeswith.signals import Signals

Case: TypeAlias = tuple[Indices, int]  # a cart, and the product that it lacks

SHOWN = 5
CASES_PER_STEP = 32
_LARGEST_LABEL = 30  # a longer list is a shelf, not a bundle


class Fold(NamedTuple):
    """A shop's evidence, and cases that had no part in making it."""

    signals: Signals
    shortlists: Shortlists
    cases: Sequence[Case]

    @classmethod
    def of(cls, signals: Signals, sets: Iterable[Indices], rng: np.random.Generator) -> Self:
        """Hide each product of each set in turn, and show a few of the others."""
        cases = [
            (rng.permutation(items[items != hidden])[:SHOWN], int(hidden))
            for items in sets
            for hidden in items
        ]
        return cls(signals, Shortlists(signals), cases)


@dataclass(frozen=True, eq=False)
class Lesson:
    """The features of a fold's pairs, and those of its cases that a link could answer."""

    partners: Indices
    features: Floats  # products by partners by features
    cases: Sequence[Case]

    @classmethod
    def of(cls, fold: Fold) -> Self:
        _, shortlists, cases = fold
        partners = shortlists.partners
        features = [shortlists.features(rows).astype(np.float16) for rows in shortlists.blocks()]
        return cls(
            partners,
            np.ascontiguousarray(np.concatenate(features, axis=1).transpose(1, 2, 0)),
            [(cart, hidden) for cart, hidden in cases if hidden in partners[cart]],
        )

    def gradients(self, blend: Blend, rng: np.random.Generator) -> list[Floats]:
        """Of the loss on some cases: minus the log of the hidden product's share of the weight."""
        drawn = [self.cases[at] for at in rng.integers(len(self.cases), size=CASES_PER_STEP)]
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


def label_folds(signals: Signals, folds: int, rng: np.random.Generator) -> Iterator[Fold]:
    """Each fold of the shop's bundles, against the evidence of the shop without that fold."""
    shop = signals.shop
    bundles = teaching_bundles(shop)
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
        yield Fold.of(without, (sets[at] for at in np.flatnonzero(held)), rng)


def train(
    blend: Blend, lessons: Iterable[Lesson], steps: int, rate: float, rng: np.random.Generator
) -> Blend:
    """The blend after some steps, each on a lesson drawn at random."""
    usable = [lesson for lesson in lessons if lesson.cases]

    def gradients(blend: Blend) -> list[Floats]:
        return usable[rng.integers(len(usable))].gradients(blend, rng)

    return blend.descended(gradients, steps, rate, CONTEXT) if usable else blend


def teaching_bundles(shop: Shop) -> Indices:
    sizes = np.diff(shop.bundle_items.indptr)
    return np.flatnonzero((sizes > 1) & (sizes <= _LARGEST_LABEL))
