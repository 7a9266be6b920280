"""One true sentence on why a product is suggested."""

from goeswith.completion.links import Ground
from goeswith.signals import Signals
from goeswith.text.words import JOINERS, PADDING

_ORDERS_FOR_A_SHARE = 20  # below this, a percentage would claim more than the orders know


class Reasons:
    def __init__(self, signals: Signals, sales: list[int]) -> None:
        self._catalogue = signals.shop.catalogue
        self._parsed = signals.titles.parsed
        self._sales = sales

    def of_link(self, held: int, item: int, ground: int, together: int) -> str:
        """Why the item goes with a product in the cart, with which it shares `together` orders."""
        label = self._catalogue.label(held)
        if ground == Ground.ORDERS:
            orders = self._sales[held]
            if orders >= _ORDERS_FOR_A_SHARE and 100 * together >= orders:
                return f"In {round(100 * together / orders)}% of orders with {label}."
            if orders == 1:
                return f"In the one order with {label}."
            return f"In {together:,} of the {orders:,} orders with {label}."
        if ground == Ground.BUNDLES:
            return f"In one of the shop's bundles with {label}."
        if ground == Ground.TITLE:
            if words := self._shared_words(held, item):
                return f"Its title shares {words} with {label}."
            return f"Its title is close to that of {label}."
        if ground == Ground.CATEGORY and (category := self._shared_category(held, item)):
            return f"Listed under {category}, as is {label}."
        return self.alone(item)

    def alone(self, item: int) -> str:
        """What can be said for a product that nothing ties to the cart."""
        orders = self._sales[item]
        if not orders:
            return "Not ordered yet, so there is little to go on."
        return f"In {orders:,} of the shop's orders overall."

    def _shared_words(self, held: int, item: int) -> str:
        others = self._parsed(held).words
        shared = [
            word
            for word in dict.fromkeys(self._parsed(item).words)
            if len(word) > 2 and word in others and word not in JOINERS and word not in PADDING
        ]
        return " and ".join(f"“{word}”" for word in shared[:2])

    def _shared_category(self, held: int, item: int) -> str:
        ours, theirs = (self._catalogue.categories[at].split(" > ") for at in (held, item))
        return next((step for step in reversed(ours) if step in theirs), "")
