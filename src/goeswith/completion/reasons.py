"""One true sentence on why a product is suggested."""

from goeswith.completion.intents import Fit
from goeswith.completion.links import BUNDLES, CATEGORY, GROUNDLESS, ORDERS, TITLE
from goeswith.completion.scorer import Scorer
from goeswith.data import Indices
from goeswith.signals import TitleSignals
from goeswith.text.words import JOINERS, PADDING

_ORDERS_FOR_A_SHARE = 20  # below this, a percentage would claim more than the orders know
_LOOKALIKES = "Bought by customers who also bought something in this cart."


class Reasons:
    def __init__(self, titles: TitleSignals, scorer: Scorer, sales: Indices) -> None:
        self._catalogue, self._parsed = titles.catalogue, titles.parsed
        self._scorer = scorer
        self._sales: list[int] = sales.tolist()

    def of_cart(self, cart: Indices, items: Indices, fit: Fit | None) -> list[str]:
        """Each item's reason, from the intent and from the heaviest of the cart's links to it."""
        links, numbers = self._scorer.links, items.tolist()
        told = [""] * len(numbers)
        if len(cart) and links.partners.size:
            held, grounds, orders = (column.tolist() for column in links.heaviest(cart, items))
            told = list(map(self._tie, held, numbers, grounds, orders))
            if GROUNDLESS in grounds:
                wanted, chances = self._scorer.pulled(cart)
                pulled = set(wanted[chances > 0].tolist())
                for at, item in enumerate(numbers):
                    if not told[at] and item in pulled:
                        told[at] = _LOOKALIKES
        if fit:
            told = [f"{fit.reason(i)} {t}".strip() for t, i in zip(told, numbers, strict=True)]
        return [t or self._alone(i) for t, i in zip(told, numbers, strict=True)]

    def of_link(self, held: int, item: int, ground: int, together: int) -> str:
        """Why the item goes with a product in the cart, with which it shares `together` orders."""
        return self._tie(held, item, ground, together) or self._alone(item)

    def _tie(self, held: int, item: int, ground: int, together: int) -> str:
        label = self._catalogue.label(held)
        if ground == ORDERS:
            orders = self._sales[held]
            if orders >= _ORDERS_FOR_A_SHARE and 100 * together >= orders:
                return f"In {round(100 * together / orders)}% of orders with {label}."
            if orders == 1:
                return f"In the one order with {label}."
            return f"In {together:,} of the {orders:,} orders with {label}."
        if ground == BUNDLES:
            return f"In one of the shop's bundles with {label}."
        if ground == TITLE:
            if words := self._shared_words(held, item):
                return f"Its title shares {words} with {label}."
            return f"Its title is close to that of {label}."
        if ground == CATEGORY and (category := self._shared_category(held, item)):
            return f"Listed under {category}, as is {label}."
        return ""

    def _alone(self, item: int) -> str:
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
