"""The most telling fact about a bundle and a shopper, whichever method ranked it."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from goeswith.data import Floats, Indices, Mask, Sparse, row_of
from goeswith.ranking.features import BundleFeatures
from goeswith.signals.facts import OFTEN_ORDERS, is_often, share_of_orders
from goeswith.text.spelling import listing

NAMED = 3  # products in one sentence
ALIKE = 0.45  # the cosine from which titles are called similar
IN_CART, BOUGHT = "which is in your cart", "which you bought"
# For the owner, and for the shopper.
Wordings = tuple[str, str]


class Shopper(NamedTuple):
    """Ascending numbers."""

    cart: Indices
    products: Indices  # bought before
    bundles: Indices  # bought before


class Reasons:
    def __init__(self, features: BundleFeatures) -> None:
        self._features, self._orders = features, features.signals.orders
        self._label = features.shop.catalogue.label
        self._together: dict[tuple[int, int], int] = {}

    def of(self, shopper: Shopper, bundle: int, unknown: bool) -> Wordings:
        fact = next(filter(None, self._facts(shopper, bundle)))
        reason, for_shopper = (fact, fact) if isinstance(fact, str) else fact
        if unknown and len(shopper.cart):
            reason = f"This customer is unknown, so only the cart is used. {reason}"
        elif unknown:
            reason = f"This customer is unknown, so these are the shop's best bundles. {reason}"
        return reason, for_shopper

    def _facts(self, shopper: Shopper, bundle: int) -> Iterator[Wordings | str | None]:
        members = row_of(self._features.members, bundle)
        if len(cart := shopper.cart):
            yield self._held("Your cart already has {}.", cart, members)
            yield self._cooccurring(IN_CART, cart, bundle, members)
            yield self._similar(IN_CART, cart, members)
        if len(products := shopper.products):
            yield "You have bought this set before." if bundle in shopper.bundles else None
            yield self._held("You bought {}.", products, members)
            yield self._cooccurring(BOUGHT, products, bundle, members)
            yield self._peers(shopper.bundles, bundle)
            yield self._similar(BOUGHT, products, members)
        yield self._sales(bundle)

    def _sales(self, bundle: int) -> Wordings:
        if len(self._features.shop.bundle_orders) and (count := self._features.buyers[bundle]):
            fact = f"Bought by {count:,.0f} customer{'s' * bool(count > 1)}."
        elif count := self._order_counts[bundle]:
            fact = f"Bought together in {count:,.0f} order{'s' * bool(count > 1)}."
        else:
            fact = "One of the shop's bundles; nobody has bought it yet."
        return fact, "Often bought together." if count >= OFTEN_ORDERS else "One of our sets."

    def _held(self, sentence: str, products: Indices, members: Indices) -> str | None:
        held = members[_found(members, products)]
        names = [self._label(item) for item in held[:NAMED]]
        if len(held) > NAMED:
            names.append(f"{len(held) - NAMED:,} more of its products")
        return sentence.format(listing(names)) if names else None

    def _cooccurring(
        self, where: str, products: Indices, bundle: int, members: Indices
    ) -> Wordings | None:
        item = _strongest(self._by_bundle, bundle, products)
        if item is None:
            return None
        member = _strongest(self._by_product, item, members)
        assert member is not None
        if (item, member) not in self._together:
            self._together[item, member] = len(self._orders.holding([item, member]))
        counts = self._together[item, member], int(self._orders.counts[item])
        name, other = self._label(member), f"with {self._label(item)}, {where}."
        told = f"{name} is in {share_of_orders(*counts)} {other}"
        return (told, f"{name} is often bought {other}") if is_often(*counts) else None

    def _similar(self, where: str, products: Indices, members: Indices) -> str | None:
        embedding = self._features.signals.pairs.embedding
        cosines = np.vecdot(embedding[members, None], embedding[products])
        if cosines.max(initial=0) < ALIKE:
            return None
        member, other = divmod(int(cosines.argmax()), len(products))
        names = self._label(members[member]), self._label(products[other])
        return f"{names[0]} is similar to {names[1]}, {where}."

    def _peers(self, bought: Indices, bundle: int) -> str | None:
        if (number := _strongest(self._peers_of, bundle, bought)) is None:
            return None
        other = self._features.shop.bundles[number]
        name = other.name or f"bundle {other.id}"
        return f"Customers who bought {name}, as you did, also bought this."

    @cached_property
    def _order_counts(self) -> Floats:
        return self._features.whole_orders.sum(axis=0)

    @cached_property
    def _by_bundle(self) -> Sparse:
        return self._features.by_product.T.tocsr()

    @cached_property
    def _by_product(self) -> Sparse:
        return self._features.item_weights.T.tocsr()

    @cached_property
    def _peers_of(self) -> Sparse:
        return self._features.peers.T.tocsr()


def _strongest(table: Sparse, row: int, columns: Indices) -> int | None:
    """Which of these ascending columns has the row's highest value, if any has one."""
    stored = row_of(table, row)
    (found,) = _found(stored, columns).nonzero()
    return (
        int(stored[found[table.data[table.indptr[row] + found].argmax()]]) if len(found) else None
    )


def _found(some: Indices, ascending: Indices) -> Mask:
    """Like `np.isin`, at a fraction of its cost for short arrays."""
    return ascending.searchsorted(some, "right") > ascending.searchsorted(some)
