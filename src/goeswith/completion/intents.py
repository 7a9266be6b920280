"""How well each product fits an intent given in free words."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from goeswith.data import Floats, Indices, Mask, Sparse, row_of
from goeswith.signals import Signals
from goeswith.text.tfidf import term_matrix
from goeswith.text.words import JOINERS, singular, words_of

_SOURCES = ("Its title fits", "Its category fits", "It is in a bundle that fits")
# A category or a bundle's intent speaks for many products, so it says less about each.
_TRUST = np.array([[1.0], [0.8], [0.6]], np.float32)
_OWN_WORDS = 0.3  # what a title gains by holding the intent's very words
_LEAST_FIT, _FULL_FIT = 0.3, 0.8
_FITTING_SHARE = 0.6  # of the best product's fit
# Among products that fit, the cart still decides; those that don't fall away steeply.
_PULL, _PULL_BELOW = 4, 14


class Fit(NamedTuple):
    intent: str
    factors: Floats  # what each product's score is multiplied by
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
            cosines[0] = titles.vectors @ wanted + _OWN_WORDS * self._share_in_titles(intent)
        if texts:
            closeness = np.append(vectors @ wanted, 0)
            cosines[1] = closeness[categories]
            members = shop.bundle_items.tocoo()
            np.maximum.at(cosines[2], members.col, closeness[labels[members.row]])
        cosines *= _TRUST
        best = np.minimum(cosines.max(axis=0), _FULL_FIT)
        top = float(best.max())
        bar = _FITTING_SHARE * top
        factors = np.exp(_PULL * (best - top) + _PULL_BELOW * np.minimum(best - bar, 0))
        return Fit(intent, factors, cosines.argmax(axis=0), best > max(bar, _LEAST_FIT))

    def _share_in_titles(self, intent: str) -> Floats:
        """For each product, the share of the intent's words that its title holds."""
        by_word, places = self._words
        words = {singular(word) for word in words_of(intent) if word not in JOINERS}
        shares = np.zeros(by_word.shape[1], np.float32)
        for word in words & places.keys():
            shares[row_of(by_word, places[word])] += 1 / len(words)
        return shares

    @cached_property
    def _words(self) -> tuple[Sparse, dict[str, int]]:
        """Singular words by products, and each word's row."""
        titles = self._signals.shop.catalogue.titles
        held, words = term_matrix([singular(word) for word in words_of(title)] for title in titles)
        return held.T.tocsr(), {word: at for at, word in enumerate(words)}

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
