"""A small general store with planted habits, and a way to question its completer by id."""

import numpy as np

from goeswith.completion import BlendedCompleter, Suggester
from goeswith.data import Query
from goeswith.signals import Signals

TITLES = {
    "teapot": "Regency Teapot",
    "jug": "Regency Milk Jug",
    "bowl": "Regency Sugar Bowl",
    "torch": "Pocket Torch",
    "cells": "Alkaline Batteries",
    "tent": "Dome Camping Tent",
    "stove": "Gas Camping Stove",
    "soap": "Lavender Soap",
    "pen": "Fountain Pen",
    "ink": "Bottled Ink",
    "socks": "Merino Socks",
    "kite": "Box Kite",
}


def habits(products, planted, orders=300, seed=0):
    """Baskets of random products, a third of which also hold one of the planted sets."""
    rng = np.random.default_rng(seed)
    baskets = []
    for number in range(orders):
        basket = list(rng.choice(list(products), rng.integers(1, 3), replace=False))
        if number % 3 == 0:
            basket += planted[rng.integers(len(planted))]
        baskets.append(list(dict.fromkeys(map(str, basket))))
    return baskets


class Asker:
    def __init__(self, shop, encoder=None, **options):
        self.signals = Signals(shop, encoder)
        self.completer = Suggester(BlendedCompleter(**options).fit(self.signals), self.signals)
        self.ids = shop.catalogue.ids
        self.everything = np.arange(len(self.ids))

    def query(self, cart, intent=None):
        return Query(items=self.ids.numbers(cart), intent=intent)

    def suggest(self, *cart, k=10, intent=None, among=None):
        candidates = self.everything if among is None else self.ids.numbers(among)
        return self.completer.suggest(self.query(cart, intent), k, candidates)

    def items(self, *cart, **options):
        return [suggestion.item for suggestion in self.suggest(*cart, **options)]

    def reasons(self, *cart, **options):
        return {s.item: s.reason for s in self.suggest(*cart, k=len(self.ids), **options)}

    def grow(self, *cart, size, intent=None):
        return self.ids.texts(self.completer.grow(self.query(cart, intent), size, self.everything))
