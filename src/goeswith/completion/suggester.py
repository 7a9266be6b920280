"""From any completer's scores to suggestions and whole bundles, with their reasons."""

from collections import Counter
from dataclasses import replace

import numpy as np

from goeswith.completion.features import MOST_READ
from goeswith.completion.intents import Fit, Intents
from goeswith.completion.protocol import Completer, Suggestion
from goeswith.completion.reasons import FEW_ORDERS, Reasons
from goeswith.data import Floats, Indices, Mask, Query, top_k
from goeswith.data.arrays import gathered
from goeswith.signals import Signals

_GROWTH_CHOICES, _VARIED, _COMPLEMENTS = 30, 200, 6
_REPEAT_SHARE = 0.05  # what is left of a product's worth for each one of its type in the bundle


class Suggester:
    def __init__(self, method: Completer, signals: Signals) -> None:
        """`method` is fitted on these signals."""
        self.method, self._signals = method, signals
        self._intents, self._reasons = Intents(signals), Reasons(signals)

    def score(self, query: Query, candidates: Indices) -> Floats:
        """Minus infinity for the cart's products, their mere variants, and what the intent bars."""
        return self._scores(query, candidates, self._fit(query))

    def suggest(self, query: Query, k: int, candidates: Indices) -> list[Suggestion]:
        """At most k of these distinct candidates, best first."""
        fit = self._fit(query)
        scores = self._scores(query, candidates, fit)
        best = top_k(scores, k)
        ids = self._signals.shop.catalogue.ids.texts(candidates[best].tolist())
        reasons = self._reasons.of(query.items, candidates[best], fit)
        rows = zip(ids, scores[best].tolist(), reasons, strict=True)
        return [Suggestion(item, score, *wordings) for item, score, wordings in rows]

    def suggest_each(self, items: Indices, k: int, candidates: Indices) -> list[list[Suggestion]]:
        """For each product alone in a cart."""
        return [self.suggest(Query(items=cart), k, candidates) for cart in items[:, None]]

    def grow(self, query: Query, size: int, candidates: Indices) -> Indices:
        """The cart, then one product at a time, preferring types that the bundle lacks.

        Only what fits the intent is added, so the bundle may stay smaller, or empty. Words that
        list several things give one of each, whatever the size.
        """
        bundle, fit = query.items.astype(np.int32), self._fit(query)
        pools = [candidates] * (size - len(bundle))
        if fit and fit.parts:
            pools = [candidates[part[candidates]] for part in fit.parts if not part[bundle].any()]
        for pool in pools:
            scores = self._scores(replace(query, items=bundle), pool, fit)
            if len(items := pool[top_k(scores, _GROWTH_CHOICES)]):
                worth = _REPEAT_SHARE ** self._repeats(items, bundle) / (np.arange(len(items)) + 1)
                bundle = np.append(bundle, items[worth.argmax()])
        return bundle

    def _scores(self, query: Query, candidates: Indices, fit: Fit | None) -> Floats:
        signals, cart = self._signals, query.items
        allowed = np.ones(len(signals.shop.catalogue), bool)
        allowed[signals.variants.barred(cart)] = False
        if fit:
            return self._fitting(query, allowed, fit)[candidates]
        if not len(cart):  # what never sold is no best-seller
            allowed = signals.orders.counts > 0
        elif len(signals.shop.orders) < FEW_ORDERS and not self._has_partners(cart):
            return self._with_complements(query, candidates[allowed[candidates]])[candidates]
        return np.where(allowed.take(candidates), self.method.score(query, candidates), -np.inf)

    def _fitting(self, query: Query, allowed: Mask, fit: Fit) -> Floats:
        """Methods differ in scale, so the fit is weighed against their ranks."""
        ranked = self._ranked(query, np.flatnonzero((fit.strengths > 0) & allowed))
        scores, pull = np.full(len(allowed), -np.inf), 0.3 if len(query.items) else 0.15
        scores[ranked] = fit.strengths[ranked] / (np.arange(len(ranked)) + 1) ** pull
        return scores

    def _with_complements(self, query: Query, allowed: Indices) -> Floats:
        """Titles alone find substitutes. So what suits the cart leads, and the rest is varied."""
        types, cart, ranked = self._signals.types, query.items, self._ranked(query, allowed)
        scores = np.full(len(types.groups), -np.inf)
        scores[ranked] = 1 / (np.arange(len(ranked)) + 3)
        seen = Counter(types.groups[cart].tolist() * 2)
        for item in ranked[:_VARIED].tolist():
            scores[item] *= 0.5 ** seen[group := int(types.groups[item])]
            seen[group] += group >= 0
        scores[ranked[_VARIED:]] *= 0.1
        _, firsts = np.unique(self._signals.variants.parents[ranked], return_index=True)
        usable = np.zeros(len(scores), bool)
        usable[ranked[firsts]] = True
        scores[~usable] *= 0.1  # a second colour or listing
        usable &= ~np.isin(types.groups, types.groups[cart])
        for held in np.sort(cart)[:MOST_READ].tolist():
            suiting = types.companions.suiting(held, usable, _COMPLEMENTS)
            scores[suiting] += 1 / (np.arange(len(suiting)) + 1)
        return scores

    def _has_partners(self, cart: Indices) -> bool:
        bundled = gathered(self._signals.bundles_with, cart)[1]
        return bool(bundled.any() or self._signals.orders.counts[cart].any())

    def _ranked(self, query: Query, items: Indices) -> Indices:
        return items[np.argsort(-self.method.score(query, items), kind="stable")]

    def _repeats(self, items: Indices, bundle: Indices) -> Indices:
        """How many of the bundle's products are of each item's group; its colours count twice."""
        groups, parents = self._signals.types.groups, self._signals.variants.parents
        alike = (groups[items, None] == groups[bundle]) & (groups[bundle] >= 0)
        return alike.sum(axis=1) + (parents[items, None] == parents[bundle]).sum(axis=1)

    def _fit(self, query: Query) -> Fit | None:
        return self._intents.fit(query.intent) if query.intent else None
