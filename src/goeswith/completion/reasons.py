"""The strongest evidence that ties a product to a cart, whichever method suggested it."""

import numpy as np

from goeswith.completion.features import MOST_READ
from goeswith.completion.intents import Fit
from goeswith.data import Indices
from goeswith.data.arrays import overlaps
from goeswith.signals import Signals
from goeswith.signals.facts import is_often, share_of_orders
from goeswith.text import words_of
from goeswith.text.words import DESCRIBING

# For the owner, and for the shopper.
Wordings = tuple[str, str]
FEW_ORDERS = 100  # below this, a shop's types say more of what goes together than its orders
_CLOSE_IN_MEANING = 0.35
_NO_TIE = "You may also like this."


class Reasons:
    def __init__(self, signals: Signals) -> None:
        self._signals, self._catalogue = signals, signals.shop.catalogue

    def of(self, cart: Indices, items: Indices, fit: Fit | None) -> list[Wordings]:
        ties = self._ties(cart, items) if len(cart) else [None] * len(items)
        told = []
        for item, tie in zip(items.tolist(), ties, strict=True):
            if fit:
                fact = fit.reason(item)
                told.append((f"{fact} {tie[0]}" if tie else fact, fact))
            else:
                told.append(tie or (self._alone(item), _NO_TIE))
        return told

    def _ties(self, cart: Indices, items: Indices) -> list[Wordings | None]:
        """Repeated orders outweigh a bundle, which outweighs a title, which outweighs one order."""
        orders = self._signals.orders
        cart = np.sort(cart)[: 4 * MOST_READ]
        shared, sales = overlaps(orders.by_item, cart, items), orders.counts[cart]
        strongest = (np.maximum(shared - 0.9, 0) / np.sqrt(sales[:, None] + 1)).argmax(axis=0)
        counts = shared[strongest, np.arange(len(items))].tolist()
        ties = []
        for item, held, together in zip(items.tolist(), cart[strongest], counts, strict=True):
            tie = None if together > 1 else self._in_catalogue(cart, item)
            if together and not tie:
                label, total = self._catalogue.label(held), int(orders.counts[held])
                how = "Often" if is_often(together, total) else "Also"
                tie = (
                    f"In {share_of_orders(together, total)} with {label}.",
                    f"{how} bought with {label}.",
                )
            ties.append(tie)
        return ties

    def _in_catalogue(self, cart: Indices, item: int) -> Wordings | None:
        signals, catalogue = self._signals, self._catalogue
        if signals.shop.bundles:
            bundled = overlaps(signals.bundles_with, np.array([item]), cart)[0]
            if bundled.any():
                label = catalogue.label(cart[bundled.argmax()])
                return (
                    f"In one of the shop's bundles with {label}.",
                    f"Comes in a set with {label}.",
                )
        for held in cart.tolist() if len(signals.shop.orders) < FEW_ORDERS else ():
            recipes = signals.types.companions.recipes(held)
            if any(item in part for recipe in recipes for part in recipe.parts):
                told = f"goes with {catalogue.label(held)}."
                return f"Its type, {signals.types.label(item)}, {told}", told.replace("g", "G", 1)
        cosines = np.vecdot(signals.pairs.embedding[cart], signals.pairs.embedding[item])
        nearest = cart[np.argsort(-cosines, kind="stable")[:3]].tolist()
        for held in nearest:
            if words := self._shared_words(held, item):
                label = catalogue.label(held)
                return f"Its title shares {words} with {label}.", f"Related to {label}."
        if cosines.max() > _CLOSE_IN_MEANING:
            label = catalogue.label(nearest[0])
            return f"Its title is close to that of {label}.", f"Related to {label}."
        for held in nearest:
            ours, theirs = (catalogue.categories[at].split(" > ") for at in (held, item))
            if step := next((step for step in reversed(ours) if step in theirs), ""):
                return f"Listed under {step}, as is {catalogue.label(held)}.", f"Also in {step}."
        return None

    def _shared_words(self, held: int, item: int) -> str:
        ours, theirs = (words_of(self._catalogue.titles[at]) for at in (held, item))
        shared = (w for w in dict.fromkeys(theirs) if w in ours and w not in DESCRIBING)
        return " and ".join([f"“{word}”" for word in shared if len(word) > 2][:2])

    def _alone(self, item: int) -> str:
        """What can be said for a product that nothing ties to the cart."""
        if orders := self._signals.orders.counts[item]:
            return f"In {orders:,} of the shop's orders overall."
        return "Not ordered yet, so there is little to go on."
