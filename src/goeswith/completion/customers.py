"""What else was bought by the customers whose past purchases best explain a cart."""

from dataclasses import dataclass
from math import log
from typing import Self

import numpy as np
from scipy import sparse

from goeswith.data import Floats, Indices, Sparse, top_k
from goeswith.data.arrays import gathered, refilled, rows_of, strongest
from goeswith.signals import Signals

_MOST_CUSTOMERS, _NEAREST, _PRODUCTS_EACH = 8192, 16, 48
_UNSEEN_PRODUCTS = 15  # added to each history, so that a short one claims little
_OWN_SHARE = 0.4  # of a customer's next cart, what follows their history and not the shop's sales
_STRANGER = 0.1  # the prior odds that a cart is like no customer's history


@dataclass(frozen=True, eq=False)
class CustomerMixture:
    """A naive Bayes mixture with a component for each of the most active customers."""

    priors: Floats  # the log of each customer's share of the coming orders
    log_odds: Sparse  # products by customers: what a product in the cart adds
    chances: Sparse  # customers by their likeliest products

    @classmethod
    def of(cls, signals: Signals) -> Self:
        pairs, by_customer = signals.orders.cooccurrence, signals.orders.by_customer
        weights = np.zeros(by_customer.shape[1], np.float32)
        weights[pairs.rows] = pairs.weights**0.4
        activity = np.sqrt(by_customer @ weights)
        kept = top_k(np.where(activity > 0, activity, np.nan), _MOST_CUSTOMERS)
        bought = by_customer[kept] @ sparse.diags_array(weights) @ signals.shop.orders.baskets
        bought.data /= bought.data + 0.7  # the tenth purchase of a product says little more
        usual = (bought.sum(axis=0) + 1) / max(bought.sum(), 1)
        bought.data /= (bought.sum(axis=1) + _UNSEEN_PRODUCTS)[rows_of(bought)]
        odds = bought.data / usual[bought.indices] * _OWN_SHARE / (1 - _OWN_SHARE)
        log_odds = sparse.csr_array(refilled(bought, np.log1p(odds)).T)
        priors = np.log(activity[kept] / activity[kept].sum())
        return cls(priors, log_odds, strongest(bought, _PRODUCTS_EACH))

    def next_products(self, cart: Indices) -> tuple[Indices, Floats]:
        """Products, some repeated, and the chance that this cart's shopper takes each next."""
        cells, _ = gathered(self.log_odds, cart)
        fits = np.bincount(self.log_odds.indices.take(cells), self.log_odds.data.take(cells))
        (buyers,) = (fits > 0).nonzero()
        logs = fits.take(buyers) + self.priors.take(buyers)
        nearest = top_k(logs, _NEAREST)
        stranger = log(_STRANGER) - len(cart) * log(1 - _OWN_SHARE)
        shares = np.exp(logs[nearest] - np.logaddexp.reduce(logs[nearest], initial=stranger))
        cells, sizes = gathered(self.chances, buyers[nearest])
        return self.chances.indices.take(cells), self.chances.data.take(cells) * shares.repeat(
            sizes
        )
