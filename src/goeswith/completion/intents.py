"""How well each product fits an intent given in free words."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from goeswith.data import Floats, Indices, Mask
from goeswith.signals import Signals

_SOURCES = ("Its title fits", "Its category fits", "It is in a bundle that fits")
# A category or a bundle's intent speaks for many products, so it says less about each.
_TRUST = np.array([[1.0], [0.8], [0.6]], np.float32)
_LEAST_FIT = 0.2


class Fit(NamedTuple):
    intent: str
    cosines: Floats  # for each product
    sources: Indices
    fits: Mask  # whether the product can be said to fit

    def reason(self, item: int) -> str:
        return f"{_SOURCES[self.sources[item]]} “{self.intent}”." if self.fits[item] else ""


class Intents:
    """Compares the words with titles, with categories and with the intents of labelled bundles."""

    def __init__(self, signals: Signals) -> None:
        self._signals = signals

    def fit(self, intent: str) -> Fit:
        titles, shop = self._signals.titles, self._signals.shop
        cosines = np.zeros((len(_SOURCES), len(shop.catalogue)), np.float32)
        texts, vectors, categories, labels = self._phrases
        titled = titles.titled.any()
        # A shop with no words of its own has no reason to open the encoder.
        wanted = titles.encoder.encode([intent])[0] if titled or texts else np.zeros(0)
        if titled:
            cosines[0] = titles.vectors @ wanted
        if texts:
            closeness = np.append(vectors @ wanted, 0)
            cosines[1] = closeness[categories]
            members = shop.bundle_items.tocoo()
            np.maximum.at(cosines[2], members.col, closeness[labels[members.row]])
        cosines *= _TRUST
        best = cosines.max(axis=0)
        bar = max(_LEAST_FIT, 0.5 * float(best.max(initial=0)))
        return Fit(intent, best, cosines.argmax(axis=0), best > bar)

    @cached_property
    def _phrases(self) -> tuple[list[str], Floats, Indices, Indices]:
        """Distinct phrases, their vectors, and the phrase (or -1) of each product and bundle."""
        shop = self._signals.shop
        groups = shop.catalogue.categories, [bundle.intent for bundle in shop.bundles]
        texts = sorted({text for group in groups for text in group if text})
        place = {text: at for at, text in enumerate(texts)}
        categories, labels = (np.array([place.get(t, -1) for t in group], int) for group in groups)
        vectors = self._signals.titles.encoder.encode(texts) if texts else np.zeros(0)
        return texts, vectors, categories, labels
