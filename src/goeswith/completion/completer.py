"""Our completer: what the orders say, blended with what the titles say."""

from typing import Self

import numpy as np

from goeswith.completion.fitting import fitted_state
from goeswith.completion.intents import Fit, Intents
from goeswith.completion.protocol import Suggestion
from goeswith.completion.reasons import Reasons
from goeswith.completion.scorer import Scorer
from goeswith.data import Floats, Indices, Query, State
from goeswith.signals import Signals
from goeswith.text import same_sort
from goeswith.workers import one_blas_thread

_GROWTH_CHOICES = 30
_REPEAT_SHARE = 0.1  # what is left of a score for each product of that sort in the bundle


class BlendedCompleter:
    """Fitting weighs each product's links to its likeliest partners; a cart adds up its links.

    With `shipped=False` the weighing is learned from the shop's labelled bundles alone.
    """

    def __init__(self, seed: int = 0, shipped: bool = True) -> None:
        self.seed, self.shipped = seed, shipped

    def fit(self, signals: Signals) -> Self:
        with one_blas_thread():  # blocks of products get the threads instead
            state = fitted_state(signals, self.shipped, np.random.default_rng(self.seed))
        return self.restore(signals, state)

    def state(self) -> State:
        return self._state

    def restore(self, signals: Signals, state: State) -> Self:
        self._state, self._ids = state, signals.shop.catalogue.ids
        self._parsed = signals.titles.parsed
        self._scorer, self._intents = Scorer(signals.titles, state), Intents(signals)
        self._reasons = Reasons(signals.titles, self._scorer, state["sales"])
        return self

    def score(self, query: Query, candidates: Indices) -> Floats:
        """Positive, or minus infinity for the cart's products and their mere variants."""
        return self._scorer.scores(query.items, self._fit(query))[candidates]

    def suggest(self, query: Query, k: int, candidates: Indices) -> list[Suggestion]:
        """At most k of these distinct candidates, best first, each with its reason."""
        fit = self._fit(query)
        items, scores = self._scorer.best(query.items, fit, k, candidates)
        reasons = self._reasons.of_cart(query.items, items, fit)
        return list(map(Suggestion, self._ids.texts(items.tolist()), scores.tolist(), reasons))

    def suggest_each(self, items: Indices, k: int, candidates: Indices) -> list[list[Suggestion]]:
        """For each product alone in a cart, those of `suggest`'s answers that it has a link to."""
        links = self._scorer.links
        allowed = np.zeros(len(self._ids), bool)
        allowed[candidates] = True
        weights = self._scorer.alone(items) * allowed[links.partners[items]]
        best = np.argsort(-weights, kind="stable")[:, :k]
        tables = (table[items] for table in (links.partners, links.grounds, links.orders))
        columns = (np.take_along_axis(t, best, axis=1).tolist() for t in (weights, *tables))
        return [
            [
                Suggestion(self._ids[item], weight, self._reasons.of_link(held, item, *evidence))
                for weight, item, *evidence in zip(*row, strict=True)
                if weight
            ]
            for held, *row in zip(items.tolist(), *columns, strict=True)
        ]

    def grow(self, query: Query, size: int, candidates: Indices) -> Indices:
        """The cart, then one product at a time, preferring sorts that the bundle lacks.

        With no cart and an intent that no candidate fits, the bundle stays empty.
        """
        bundle, fit = query.items.astype(np.int32), self._fit(query)
        if fit and not len(bundle) and not fit.fits[candidates].any():
            return bundle
        while len(bundle) < size:
            items, scores = self._scorer.best(bundle, fit, _GROWTH_CHOICES, candidates)
            if not len(items):
                break
            worth = scores * [_REPEAT_SHARE ** self._repeats(item, bundle) for item in items]
            bundle = np.append(bundle, items[worth.argmax()])
        return bundle

    def _repeats(self, item: int, bundle: Indices) -> int:
        """How many of the bundle's products are of the item's sort; its own colours count twice."""
        title, products = self._parsed(item), self._scorer.products
        alike = sum(same_sort(title, self._parsed(held)) for held in bundle)
        return alike + int(np.count_nonzero(products[bundle] == products[item]))

    def _fit(self, query: Query) -> Fit | None:
        return self._intents.fit(query.intent) if query.intent else None
