"""Scoring the catalogue for one cart."""

import numpy as np

from goeswith.completion.intents import Fit
from goeswith.completion.links import LEAST_WEIGHT, Links
from goeswith.completion.lookalikes import Lookalikes
from goeswith.completion.rescorer import Rescorer
from goeswith.data import Floats, Indices, State, top_k
from goeswith.signals import TitleSignals

_LOOKALIKE_WEIGHT = 2
_UNLINKED_SHARE = 0.01  # under an intent, a product with no link starts at this share of the best


class Scorer:
    """Scores are positive, or minus infinity for the cart's products and their mere variants."""

    def __init__(self, titles: TitleSignals, state: State) -> None:
        self.links = Links.restore(state["links"])
        self.lookalikes = Lookalikes(**state["lookalikes"])
        self.products: Indices = state["products"]  # equal for variants of one product
        self._popularity: Floats = state["popularity"]
        self._rescorer = Rescorer.restore(state["rescorer"]) if "rescorer" in state else None
        self._titles = titles
        self._barred: dict[int, Indices] = {}

    def scores(self, cart: Indices, fit: Fit | None) -> Floats:
        """For every product. Those that nothing ties to the cart come after all the others."""
        totals = self.tied(cart)
        np.maximum(totals, LEAST_WEIGHT / 2 * self._hunches(cart), out=totals, where=totals >= 0)
        if fit is None:
            return totals
        shares = totals / max(totals.max(), LEAST_WEIGHT) + _UNLINKED_SHARE
        return shares * fit.factors

    def best(
        self, cart: Indices, fit: Fit | None, k: int, candidates: Indices
    ) -> tuple[Indices, Floats]:
        """The k best candidates and their scores, without reading titles where links suffice."""
        if fit is None:
            totals = self.tied(cart).take(candidates)
            (tied,) = (totals > LEAST_WEIGHT / 2).nonzero()
            if len(tied) >= k:
                best = tied[top_k(totals[tied], k)]
                return candidates[best], totals[best]
        scores = self.scores(cart, fit)[candidates]
        top = top_k(scores, k)
        return candidates[top], scores[top]

    def pulled(self, cart: Indices) -> tuple[Indices, Floats]:
        """What lookalike customers add. One product alone says no more than its links do."""
        if len(cart) < 2 or not len(self.lookalikes.priors):
            return cart[:0], self._popularity[:0]
        items, chances = self.lookalikes.pull(cart.tolist())
        return items, chances * (_LOOKALIKE_WEIGHT * len(cart))

    def tied(self, cart: Indices) -> Floats:
        """For every product, the summed weight of what ties it to the cart."""
        items, weights = self.pulled(cart)
        items = np.concatenate([self.links.partners.take(cart, axis=0).ravel(), items])
        weights = np.concatenate([self.links.weights.take(cart, axis=0).ravel(), weights])
        totals = np.bincount(items, weights, len(self.products)).astype(float, copy=False)
        for item in cart.tolist():
            totals[self._barred_by(item)] = -np.inf
        if self._rescorer:
            self._rescorer.reorder(cart, totals, self.links.proven(cart))
        return totals

    def alone(self, items: Indices) -> Floats:
        """For each product alone in a cart, the scores of its partners; 0 for a mere variant."""
        weights = self.links.weights[items]
        if self._rescorer:
            for row, cart in zip(weights, items[:, None], strict=True):
                row[:] = self.tied(cart)[self.links.partners[cart[0]]].clip(0)
        return weights

    def _hunches(self, cart: Indices) -> Floats:
        """Between 0 and 1, by likeness to the cart and by sales."""
        titles, hunches = self._titles, 0.1 * self._popularity.astype(float)
        if len(cart):
            hunches += titles.vectors @ titles.vectors[cart].mean(axis=0)
            for terms in (titles.words, titles.categories):
                hunches += terms @ terms[cart].sum(axis=0) / len(cart)
        return 1 / (1 + np.exp(-hunches))

    def _barred_by(self, item: int) -> Indices:
        """The product itself, and those of its variants that it has no link to."""
        if item not in self._barred:
            kin = self.products == self.products[item]
            kin[self.links.partners[item][self.links.weights[item] > 0]] = False
            self._barred[item] = kin.nonzero()[0]
        return self._barred[item]
