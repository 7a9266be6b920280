"""What else was bought by the customers whose past purchases best explain a cart."""

from dataclasses import dataclass
from math import log
from typing import Self

import numpy as np
from scipy import sparse

from goeswith.completion.company import HUGE_ORDER
from goeswith.data import Floats, Indices, Sparse
from goeswith.signals import Signals

_MOST_CUSTOMERS = 8192
_NEAREST = 16
_WANTS = 48
_HALF_AFTER_DAYS = 90
_UNSEEN_PRODUCTS = 15  # added to each history, so that a short one claims little
_OWN_SHARE = 0.4  # of a customer's next cart, what follows their history and not the shop's sales
_STRANGER = 0.1  # the prior odds that a cart is like no customer's history


@dataclass(frozen=True, eq=False)
class Lookalikes:
    """A naive Bayes mixture with a component for each of the most active customers."""

    priors: Floats  # the log of each customer's share of the coming orders
    clues: Sparse  # products by customers: what a product in the cart adds to their log odds
    wants: Indices  # customers by their likeliest products
    chances: Floats  # in step with `wants`

    @classmethod
    def of(cls, signals: Signals) -> Self:
        orders = signals.shop.orders
        weights = (orders.sizes <= HUGE_ORDER) / (1 + signals.orders.ages / _HALF_AFTER_DAYS)
        recent = signals.orders.by_customer @ sparse.diags_array(weights.astype(np.float32))
        activity = np.sqrt(recent.sum(axis=1))
        kept = np.argsort(-activity, kind="stable")[:_MOST_CUSTOMERS]
        kept = kept[activity[kept] > 0]
        bought = recent[kept] @ orders.baskets
        bought.data /= bought.data + 0.7  # the tenth purchase of a product says little more
        usual = (bought.sum(axis=0) + 1) / max(bought.sum(), 1)
        bought.data /= np.repeat(bought.sum(axis=1) + _UNSEEN_PRODUCTS, np.diff(bought.indptr))
        clues = bought.copy()
        clues.data = np.log1p(bought.data / usual[bought.indices] * _OWN_SHARE / (1 - _OWN_SHARE))
        priors = np.log(activity[kept] / activity[kept].sum())
        return cls(priors, sparse.csr_array(clues.T), *_likeliest(bought))

    def pull(self, cart: list[int]) -> tuple[Indices, Floats]:
        """Products, some repeated, and the chance that this cart's shopper takes each next."""
        clues, starts = self.clues, self.clues.indptr
        spans = [slice(starts[item], starts[item + 1]) for item in cart]
        named = np.concatenate([clues.indices[span] for span in spans])
        said = np.concatenate([clues.data[span] for span in spans])
        fits = np.bincount(named, said, len(self.priors))
        buyers = (fits > 0).nonzero()[0]
        logs = fits.take(buyers) + self.priors.take(buyers)
        if len(logs) > _NEAREST:
            nearest = logs.argpartition(-_NEAREST)[-_NEAREST:]
            buyers, logs = buyers.take(nearest), logs.take(nearest)
        stranger = log(_STRANGER) - len(cart) * log(1 - _OWN_SHARE)
        odds = np.exp(logs - np.logaddexp.reduce(logs, initial=stranger))
        chances = self.chances.take(buyers, axis=0) * odds[:, None]
        return self.wants.take(buyers, axis=0).ravel(), chances.ravel()


def _likeliest(chances: Sparse) -> tuple[Indices, Floats]:
    """The columns and values of each row's highest entries, padded with zeros."""
    entries = chances.tocoo()
    order = np.argsort(entries.row - entries.data.astype(float), kind="stable")
    places = np.arange(chances.nnz) - chances.indptr[entries.row]
    kept = places < _WANTS
    columns = np.zeros((chances.shape[0], _WANTS), np.int32)
    values = np.zeros(columns.shape, np.float32)
    columns[entries.row[kept], places[kept]] = entries.col[order[kept]]
    values[entries.row[kept], places[kept]] = entries.data[order[kept]]
    return columns, values
