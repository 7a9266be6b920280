"""Our completer: what the orders say, blended with what the titles say."""

from typing import Self

import numpy as np

from goeswith.completion.blend import Blend
from goeswith.completion.intents import Fit, Intents
from goeswith.completion.links import LEAST_WEIGHT, Ground, Links
from goeswith.completion.protocol import Suggestion
from goeswith.completion.reasons import Reasons
from goeswith.completion.shortlists import Shortlists
from goeswith.completion.variants import ORDERS_FOR_A_COLOUR, Variants
from goeswith.data import Floats, Indices, Query, State, top_k
from goeswith.signals import Signals
from goeswith.text import same_sort

_INTENT_PULL = 14
_UNLINKED_SHARE = 0.02  # under an intent, what a product with no link to the cart starts from
_GROWTH_CHOICES = 40
_SAME_SORT_SHARE = 0.1


class BlendedCompleter:
    """Fitting weighs each product's links to its likeliest partners; a cart adds up its links."""

    def __init__(self, seed: int = 0, shipped: bool = True) -> None:
        self.seed, self.shipped = seed, shipped

    def fit(self, signals: Signals) -> Self:
        shortlists = Shortlists(signals)
        rng = np.random.default_rng(self.seed)
        blend = Blend.load()
        links = Links.of(shortlists, blend)
        state = {
            "links": vars(links),
            "variants": vars(shortlists.variants),
            "sales": signals.orders.counts,
            "popularity": shortlists.popularity,
        }
        return self.restore(signals, state)

    def state(self) -> State:
        return self._state

    def restore(self, signals: Signals, state: State) -> Self:
        self._signals, self._state = signals, state
        self._links, self._variants = Links(**state["links"]), Variants(**state["variants"])
        self._reasons = Reasons(signals, state["sales"].tolist())
        self._intents = Intents(signals)
        self._barred: dict[int, Indices] = {}
        return self

    def score(self, query: Query, candidates: Indices) -> Floats:
        """Positive, or minus infinity for the cart's products and their mere variants."""
        return self._scores(query, self._fit(query))[candidates]

    def suggest(self, query: Query, k: int, candidates: Indices) -> list[Suggestion]:
        """The k best candidates, each with its reason."""
        items, scores = self._best(query, k, candidates)
        ids, fit = self._signals.shop.catalogue.ids, self._fit(query)
        reasons = self._explain(query.items, items, fit)
        return list(map(Suggestion, ids.texts(items), scores, reasons))

    def suggest_each(self, items: Indices, k: int, candidates: Indices) -> list[list[Suggestion]]:
        """What `suggest` gives for each of these products alone in a cart."""
        return [self.suggest(Query(items=cart), k, candidates) for cart in items[:, None]]

    def grow(self, query: Query, size: int, candidates: Indices) -> Indices:
        """The cart, then one product at a time, preferring sorts that the bundle lacks."""
        parsed, products = self._signals.titles.parsed, self._variants.products
        bundle, fit = query.items.astype(np.int32), self._fit(query)
        if fit and not len(bundle) and not (fit.cosines[candidates] > fit.bar).any():
            return bundle
        while len(bundle) < size:
            items, scores = self._best(
                Query(items=bundle, intent=query.intent), _GROWTH_CHOICES, candidates
            )
            if not items:
                break
            repeats = [sum(same_sort(parsed(i), parsed(held)) for held in bundle) for i in items]
            repeats += np.isin(products[items], products[bundle])
            bundle = np.append(bundle, items[np.argmax(scores * _SAME_SORT_SHARE**repeats)])
        return bundle

    def _fit(self, query: Query) -> Fit | None:
        return self._intents.fit(query.intent) if query.intent else None

    def _best(self, query: Query, k: int, candidates: Indices) -> tuple[list[int], list[float]]:
        if not query.intent:
            totals = self._linked(query.items)[candidates]
            linked = np.flatnonzero(totals > 0)
            if len(linked) >= k:
                best = linked[np.argsort(-totals[linked], kind="stable")[:k]]
                return candidates[best].tolist(), totals[best].tolist()
        scores = self.score(query, candidates)
        best = top_k(scores, k)
        return candidates[best].tolist(), scores[best].tolist()

    def _linked(self, cart: Indices) -> Floats:
        """For every product, the summed weight of the cart's links to it."""
        links = self._links
        partners, weights = links.partners.take(cart, 0), links.weights.take(cart, 0)
        totals = np.bincount(partners.ravel(), weights.ravel(), len(links.partners))
        totals = totals.astype(float, copy=False)
        for item in cart.tolist():
            totals[self._barred_by(item)] = -np.inf
        return totals

    def _scores(self, query: Query, fit: Fit | None) -> Floats:
        totals = self._linked(query.items)
        totals = np.where(totals == 0, LEAST_WEIGHT * self._hunches(query.items), totals)
        if fit is None:
            return totals
        start = (
            totals / max(totals.max(), LEAST_WEIGHT if len(query.items) else 1e-2) + _UNLINKED_SHARE
        )
        return start * np.exp(_INTENT_PULL * (fit.cosines - fit.cosines.max()))

    def _hunches(self, cart: Indices) -> Floats:
        """Between 0 and 1, to put in order the products that have no link to the cart."""
        titles, hunches = self._signals.titles, 0.1 * self._state["popularity"].astype(float)
        if len(cart):
            hunches += titles.vectors @ titles.vectors[cart].mean(axis=0)
            for terms in (titles.words, titles.categories):
                hunches += terms @ terms[cart].mean(axis=0)
        return 1 / (1 + np.exp(-hunches))

    def _barred_by(self, item: int) -> Indices:
        """The product itself, and its mere variants."""
        if item not in self._barred:
            links, products = self._links, self._variants.products
            kin = np.flatnonzero(products == products[item])
            grounds = links.grounds[item]
            ordered = (grounds == Ground.ORDERS) & (links.orders[item] >= ORDERS_FOR_A_COLOUR)
            paired = np.isin(kin, links.partners[item, ordered | (grounds == Ground.BUNDLES)])
            self._barred[item] = kin[self._variants.mere(item, kin, paired)]
        return self._barred[item]

    def _explain(self, cart: Indices, items: list[int], fit: Fit | None) -> list[str]:
        """Each item's reason, from the heaviest of the cart's links to it."""
        links, reasons = self._links, self._reasons
        if not len(cart) or not links.partners.size:
            return [(fit and fit.reason(item)) or reasons.alone(item) for item in items]
        partners = links.partners.take(cart, 0).ravel()
        weights = (partners == np.array(items)[:, None]) * links.weights.take(cart, 0).ravel()
        at = weights.argmax(axis=1)
        found = weights.any(axis=1)
        held = cart[at // links.partners.shape[1]].tolist()
        grounds = (links.grounds.take(cart, 0).ravel()[at] * found).tolist()
        orders = links.orders.take(cart, 0).ravel()[at].tolist()
        told = list(map(reasons.of_link, held, items, grounds, orders))
        if fit:
            told = [
                f"{fit.reason(item)} {reason}".strip() if ground else fit.reason(item) or reason
                for item, reason, ground in zip(items, told, grounds, strict=True)
            ]
        return told
