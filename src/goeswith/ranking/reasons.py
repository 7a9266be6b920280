"""Sentences on why a bundle is offered. Each states a fact, or is withheld if there is none."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from goeswith.data import Indices, Mask, Sparse, row_of
from goeswith.ranking.evidence import Histories, ShopEvidence
from goeswith.text.spelling import listing

NAMED = 3  # products in one sentence
ALIKE = 0.5  # the cosine from which titles are called similar
LEAST_GAIN = 0.01
TASTE = "It is close to your tastes, going by all that you have bought."
NO_EVIDENCE = "One of the shop's bundles; nobody has bought it yet."


@dataclass(frozen=True)
class Shopper:
    """Ascending numbers."""

    cart: Indices
    products: Indices  # bought before
    bundles: Indices  # bought before

    @classmethod
    def of(cls, row: int, carts: Sparse | None, histories: Histories | None) -> "Shopper":
        past = (histories.products, histories.bought) if histories else (None, None)
        none = np.empty(0, np.int32)
        return cls(*(none if t is None else np.sort(row_of(t, row)) for t in (carts, *past)))


Reason = Callable[[Shopper, int], str | None]


class Reasons:
    def __init__(self, evidence: ShopEvidence) -> None:
        self._evidence = evidence
        self._label = evidence.shop.catalogue.label
        self._by_bundle: dict[str, Sparse] = {}
        # What can be said for each family of clues.
        self.families: dict[tuple[str, ...], Reason] = {
            ("cart_share",): lambda s, b: self._held("Your cart already has {}.", s.cart, b),
            ("cart_company",): lambda s, b: self._company("which is in your cart", s.cart, b),
            ("cart_titles",): lambda s, b: self._similar("which is in your cart", s.cart, b),
            ("share", "shared", "overlap", "kinship", "again"): self._bought,
            ("company",): lambda s, b: self._company("which you bought", s.products, b),
            ("titles",): lambda s, b: self._similar("which you bought", s.products, b),
            ("peers", "regression", "buyer_circle"): self._peers,
            ("product_taste", "bundle_taste", "buyer_taste"): lambda s, b: TASTE,
            ("buyers", "orders"): lambda s, b: self._sales(b),
        }

    def best(self, shopper: Shopper, bundle: int, gains: list[float], unknown: bool) -> str:
        """The fact behind the family that gains the most, of those that have one to state."""
        ranked = sorted(zip(gains, self.families.values(), strict=True), key=lambda pair: -pair[0])
        facts = (reason(shopper, bundle) for gain, reason in ranked if gain > LEAST_GAIN)
        fact = next(filter(None, facts), None) or self._sales(bundle) or NO_EVIDENCE
        if not unknown:
            return fact
        instead = (
            "only the cart is used" if len(shopper.cart) else "these are the shop's best bundles"
        )
        return f"This customer is unknown, so {instead}. {fact}"

    def _sales(self, bundle: int) -> str | None:
        evidence = self._evidence
        if len(evidence.shop.bundle_orders) and (buyers := int(evidence.buyers[bundle])):
            return f"Bought by {buyers:,} customer{'s' * (buyers > 1)}."
        if orders := int(evidence.order_counts[bundle]):
            return f"Bought together in {orders:,} order{'s' * (orders > 1)}."
        return None

    def _bought(self, shopper: Shopper, bundle: int) -> str | None:
        if bundle in shopper.bundles:
            return "You have bought this set before."
        return self._held("You bought {}.", shopper.products, bundle)

    def _held(self, sentence: str, products: Indices, bundle: int) -> str | None:
        members = row_of(self._evidence.members, bundle)
        held = members[_found(members, products)]
        names = [self._label(item) for item in held[:NAMED]]
        if len(held) > NAMED:
            names.append(f"{len(held) - NAMED:,} more of its products")
        return sentence.format(listing(names)) if names else None

    def _company(self, where: str, products: Indices, bundle: int) -> str | None:
        item = self._strongest("company", products, bundle)
        if item is None:
            return None
        return f"Its products are often bought with {self._label(item)}, {where}."

    def _similar(self, where: str, products: Indices, bundle: int) -> str | None:
        members = row_of(self._evidence.members, bundle)
        vectors = self._evidence.signals.titles.vectors
        others = products[~_found(products, members)]
        cosines = vectors[members] @ vectors[others].T
        if cosines.max(initial=0) < ALIKE:
            return None
        member, other = divmod(int(cosines.argmax()), len(others))
        names = self._label(members[member]), self._label(others[other])
        return f"{names[0]} is similar to {names[1]}, {where}."

    def _peers(self, shopper: Shopper, bundle: int) -> str | None:
        number = self._strongest("peers", shopper.bundles, bundle)
        if number is None:
            return None
        other = self._evidence.shop.bundles[number]
        name = other.name or f"bundle {other.id}"
        return f"Customers who bought {name}, as you did, also bought this."

    def _strongest(self, table: str, sources: Indices, bundle: int) -> int | None:
        """Which of the sources one of the evidence's tables ties most closely to the bundle."""
        if table not in self._by_bundle:
            self._by_bundle[table] = getattr(self._evidence, table).T.tocsr()
        links = self._by_bundle[table]
        tied = row_of(links, bundle)
        found = sources[_found(sources, tied)]
        if not len(found):
            return None
        return int(found[links.data[links.indptr[bundle] + np.searchsorted(tied, found)].argmax()])


def _found(some: Indices, ascending: Indices) -> Mask:
    """Like `np.isin`, at a fraction of its cost for short arrays."""
    return ascending.searchsorted(some, "right") > ascending.searchsorted(some)
