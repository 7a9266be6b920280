"""Candidate generation for one cart, and the candidates' features."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from goeswith.completion.customers import CustomerMixture
from goeswith.data import Floats, Indices, Sparse, State, row_of, top_k
from goeswith.data.arrays import gathered, refilled, strongest
from goeswith.learning import Settings
from goeswith.signals import Signals
from goeswith.signals.pairs import PAIR_FEATURES
from goeswith.signals.titles import spread_over
from goeswith.workers import in_runs

# A candidate's share of a cart product's orders, and of its small ones; the reverse; the count.
_OF_PAIRS = (*PAIR_FEATURES, "confidence", "small_confidence", "reverse", "orders")
_STRONGEST = ("vector", "loyal_words", "shared_loyalty", "confidence", "reverse")
_OF_PRODUCTS = ("sales", "sales_now", "sales_in_all_orders", "trend")
# Hubness is how near a title's nearest are: being like everything says little.
_HUBNESS = ("hubness_1", "hubness_8", "word_hubness")
FEATURES = (
    *("prior_gap", "similarity", "csls", "nearest_gap", "feedback", "loyalty_gap", "least_loyalty"),
    *("relative_confidence", "joint", "customers", "bundles", "price_gap"),
    *(f"mean_{name}" for name in _OF_PAIRS),
    *(f"max_{name}" for name in _STRONGEST),
    *_OF_PRODUCTS,
    *_HUBNESS,
    *("cart_size", "cart_orders", "cart_support", "cart_prior", "cart_cohesion"),
)
_MAX_ROWS = [_OF_PAIRS.index(name) for name in _STRONGEST]
_LOYAL_WORDS = _OF_PAIRS.index("loyal_words")
# A sale or two is no sign of popularity, so a new product starts level with those that had them.
_FEW_SALES = 2
# These bound the work of one cart, and of one fit.
MOST_READ = 12  # products of a cart
_HOLDERS_OF_A_TERM, _MOST_COMPARISONS, _PROVEN_ORDERS = 500, 40_000_000, 10


class Candidates(NamedTuple):
    items: Indices  # by falling prior
    table: Floats  # `FEATURES` by items
    prior: Floats  # for every product, a rough chance that it is next; 0 if it is barred


class CartFeatures:
    """No table of pairs is kept: a cart reads its products' latest orders and nearest titles."""

    def __init__(self, signals: Signals, settings: Settings, state: State | None = None) -> None:
        self._signals, self._settings = signals, settings
        self._pairs, self._orders = signals.pairs, signals.orders.cooccurrence
        orders = self._orders
        # Recent and small orders weigh most.
        small, tiny = 10 / (orders.sizes.clip(2) + 8), (2 / orders.sizes.clip(2)) ** 1.5
        weights = [orders.weights**0.5 * small, orders.weights**0.25 * tiny, np.ones(len(small))]
        self._weights = np.array(weights)
        self.state = state or self._fit(small)
        self._customers = CustomerMixture(**self.state["customers"])
        _, now, _, trend, *_ = self.state["products"]
        self._boosts = trend**0.3, 0.004 * now**0.3
        self._log_prices = np.nan_to_num(np.log(signals.shop.catalogue.prices.clip(0.01)))

    def _fit(self, small: Floats) -> State:
        orders, titles, everything = self._orders, self._signals.titles, self._signals.orders
        ways = self._weights[0], orders.recency**1.5 * small, small
        # Large orders say little of what goes together, but much of what sells.
        of_all = everything.by_item @ 0.25 ** (everything.ages / orders.half_life)
        sales = np.array([*(orders.by_item @ weights for weights in ways), of_all])
        floored = sales.clip(_FEW_SALES)
        lasting, now, ever, in_all = floored / np.average(floored, 1, floored, keepdims=True)
        trend = np.where(orders.counts > _FEW_SALES, now / ever, 1)
        kinds = self._signals.types.numbers + 1, *self._pairs.tags.T[:2]
        terms = sparse.hstack([self._pairs.terms, *(0.3 * _one_hot(k) for k in kinds)], "csr")
        # Of the products that share a common term, the best-sellers stand for the rest.
        holders = sparse.csr_array(terms.T)
        kept = strongest(refilled(holders, lasting[holders.indices]), _HOLDERS_OF_A_TERM)
        wide = len(titles.encoded) < titles.titled.sum()
        return {
            "products": np.array([lasting, now, in_all, trend, *self._hubness()], np.float32),
            "sales": sales[0].astype(np.float32),
            "orders_read": self._settings.lines_read * orders.counts // (orders.pair_work + 1) + 1,
            "terms": terms,
            "holders": holders * kept.sign(),
            "searched": titles.encoded if wide else None,
            "customers": vars(CustomerMixture.of(self._signals)),
        }

    def popularity(self) -> Floats:
        """What sells now, over what is usual. Lasting sales break ties."""
        return self.state["products"][1] + 1e-3 * self.state["sales"]

    def of(self, cart: Indices) -> Candidates:
        """For a cart of one product or more. Of a long one, the rarest products are read."""
        orders, state, whole = self._orders, self.state, np.sort(cart)
        cart = whole[np.argsort(orders.counts[whole], kind="stable")[:MOST_READ]]
        size, width = len(cart), len(orders.counts)
        each = [row_of(orders.by_item, i)[-int(state["orders_read"][i]) :] for i in cart.tolist()]
        latest, holder = np.concatenate(each), np.arange(size).repeat(list(map(len, each)))
        weights = self._weights.take(latest, axis=1)
        totals = np.array([np.bincount(holder, row, size) for row in weights])
        cells, sizes = gathered(orders.baskets, latest)
        partners = orders.baskets.indices.take(cells).astype(np.intp)
        shares = weights[0] / (totals[0] + 2)[holder] / size
        confidence = _summed(partners, shares.repeat(sizes), width)

        taken, chances = self._customers.next_products(cart)
        bundled, times = taken[:0], chances[:0]
        if self._signals.shop.bundles:
            holding = _spread(self._signals.bundles_with, cart, np.ones(size))
            bundled, times = _spread(self._signals.shop.bundle_items, *holding)
        similarity = self._similarity(cart)
        # In place, since in a wide catalogue each new array costs more than its arithmetic.
        liking, (trend, sales) = similarity * 2, self._boosts
        prior = np.square(np.exp(liking, out=liking))
        prior *= sales
        prior += confidence * trend
        prior *= liking
        np.add.at(prior, taken, (4 * chances).astype(np.float32))
        np.add.at(prior, bundled, (0.2 / size * times).astype(np.float32))
        prior[self._signals.variants.barred(whole)] = 0
        items = top_k(prior, self._settings.candidates)
        items = items[prior[items] > 0]
        if not (count := len(items)):
            return Candidates(items, np.empty((len(FEATURES), 0), np.float32), prior)

        slots = np.full(width, -1, np.int16)
        slots[items] = np.arange(count)
        customers, bundles = (
            np.bincount(slots.take(products) + 1, values, count + 1)[1:]
            for products, values in ((taken, chances), (bundled, times))
        )
        slots = slots.take(partners)
        (lines,) = (slots >= 0).nonzero()
        slots, order = slots.take(lines), np.arange(len(latest)).repeat(sizes).take(lines)
        cell = holder.take(order) * count + slots
        sums = [np.bincount(cell, row.take(order), size * count) for row in weights]
        shared = np.reshape(sums, (-1, size, count))
        confidences = shared[:2] / (totals[:2, :, None] + 2)
        reverse = confidences[0] * (state["sales"][cart, None] + 2) / (state["sales"][items] + 2)
        of_orders = confidences, reverse[None], np.minimum(shared[2:], 30)
        pairs = np.concatenate([self._pairs.between(cart, items), *of_orders], dtype=np.float32)
        # Orders that hold several of the cart's products.
        ordered = np.sort(latest)
        joint = (
            ordered.searchsorted(latest, "right") - ordered.searchsorted(latest) - 1
        ) * weights[0]

        means, most = pairs.sum(axis=1) / size, pairs[_MAX_ROWS].max(axis=1)
        products, vectors = state["products"].take(items, axis=1), self._pairs.embedding
        near, sure = similarity[items], confidence[items]
        of_candidates = [
            *(np.log(prior[items] / prior[items[0]]), near, near - products[-2]),
            (most[0] + most[1]) / 2 - products[-3],
            vectors.take(items, axis=0) @ vectors.take(items[:10], axis=0).sum(axis=0) / 10,
            means[_LOYAL_WORDS] / (means[_LOYAL_WORDS].max() + 0.02),
            pairs[_LOYAL_WORDS].min(axis=0),
            sure / (sure.max() + 0.003),
            np.bincount(slots, joint.take(order), count) / (joint.sum() + 2),
            *(customers, bundles),
            np.abs(self._log_prices[items] - self._log_prices[cart].sum() / size),
        ]
        centre = vectors.take(cart, axis=0).sum(axis=0)
        of_cart = [
            *(size, min(totals[2].sum() / size, 50), min(shared[2, :, :10].sum() / 10, 100)),
            *(prior[items[0]], (centre @ centre - size) / max(size * size - size, 1)),
        ]
        parts = of_candidates, means, most, products, np.array(of_cart)[:, None].repeat(count, 1)
        table = np.concatenate(parts, dtype=np.float32)
        return Candidates(items, table, prior)

    def _similarity(self, cart: Indices) -> Floats:
        """Every product's likeness to the cart. In a wide catalogue, most are found by a term."""
        embedding, searched = self._pairs.embedding, self.state["searched"]
        terms = _spread(self.state["terms"], cart, np.full(len(cart), 0.5 / len(cart)))
        scores = _summed(*_spread(self.state["holders"], *terms), len(embedding))
        centre = embedding.take(cart, axis=0).sum(axis=0) * (0.5 / len(cart))
        # `vecdot` never wakes BLAS's threads, which cost more than they save here.
        if searched is None:
            return scores + np.vecdot(embedding, centre)
        (sharing,) = (scores > 0).nonzero()
        near = sharing[top_k(scores[sharing], _HOLDERS_OF_A_TERM)]
        of_near = scores[near] + np.vecdot(embedding.take(near, axis=0), centre)
        scores[searched] += np.vecdot(self._searched, centre)
        scores[near] = of_near
        return scores

    @cached_property
    def _searched(self) -> Floats:
        return self._pairs.embedding[self.state["searched"]]

    def _hubness(self) -> Floats:
        """Measured where few orders leave the titles to decide; other products get the median."""
        embedding, terms = self._pairs.embedding, self._pairs.terms
        titled = np.flatnonzero(self._signals.titles.titled)
        items: Indices = titled[self._orders.counts[titled] < _PROVEN_ORDERS]
        if not len(items) or len(items) * len(embedding) > _MOST_COMPARISONS:
            items = spread_over(titled, 32)
        found, holders = [np.zeros((len(_HUBNESS), 0))], sparse.csr_array(terms.T)
        for part in in_runs(items, 128):
            words = (terms[part] @ holders).toarray()
            tables = np.array([(embedding[part] @ embedding.T + words) / 2, words])
            tables[:, np.arange(len(part)), part] = 0
            tables.partition(-min(8, len(embedding)))
            both, words = tables[..., -8:]
            found.append(np.array([both.max(axis=1), both.sum(axis=1) / 8, words.max(axis=1)]))
        hubness, measured = np.zeros((len(_HUBNESS), len(embedding))), np.hstack(found)
        if len(items):
            hubness[:] = np.median(measured, axis=1)[:, None]
            hubness[:, items] = measured
        return hubness


def _spread(matrix: Sparse, rows: Indices, weights: Floats) -> tuple[Indices, Floats]:
    """The columns of these rows, some repeated, and their values times the row's weight."""
    cells, sizes = gathered(matrix, rows)
    return matrix.indices.take(cells), matrix.data.take(cells) * weights.repeat(sizes)


def _summed(places: Indices, values: Floats, width: int) -> Floats:
    """`np.bincount`, in float32."""
    sums = np.zeros(width, np.float32)
    np.add.at(sums, places, values.astype(np.float32))
    return sums


def _one_hot(numbers: Indices) -> Sparse:
    """Rows with a 0 are empty."""
    cells = (numbers > 0).astype(np.float32), numbers, np.arange(len(numbers) + 1)
    return refilled(sparse.csr_array(cells), cells[0])
