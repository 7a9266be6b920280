"""The bundles to look for in a shop's orders."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from math import isfinite

import numpy as np

from goeswith.data import Bundle, Shop, Slot, as_slots, options_in
from goeswith.data.offers import Offer
from goeswith.policy import Decision, Decisions, Entry, Launch, launches_in, sku_of
from goeswith.policy.launches import former_skus
from goeswith.pricing import Terms


def offers_in(shop: Shop, decisions: Decisions, listed: Iterable[Entry] = ()) -> list[Offer]:
    """Every version of a bundle that the shop may have put on sale, in its present ids."""
    launches = launches_in(decisions)
    # Two bundles can claim one SKU, if one was edited into the products of the other.
    decided = sorted(decisions.bundles.items(), key=lambda pair: pair[1].status != "approved")
    offers = [
        offer for id_, made in decided for offer in _versions(shop, id_, made, launches.get(id_))
    ]
    undecided = (entry for entry in listed if entry.id not in decisions.bundles)
    return offers + [_offer(shop, entry.id, entry.slots, {}, {}) for entry in undecided]


def _versions(shop: Shop, id_: str, decision: Decision, launch: Launch | None) -> Iterator[Offer]:
    chosen, day = decision.current, launch.day if launch else None
    if launch:
        entry = launch.entry
        titles = {item: product.title for item, product in entry.product_of.items()}
        prices = {item: product.price for item, product in entry.product_of.items()}
        offer = _offer(shop, id_, entry.slots, titles, prices, day, entry.price)
        yield replace(offer, name=_unless_a_product(entry.name, shop, day))
    agreed = chosen.get("agreed")
    terms = Terms.from_json(agreed["terms"]) if agreed else None
    offer = _offer(shop, id_, decision.slots, chosen["products"], {}, day, terms)
    on_sale = launch or decision.status == "approved"
    yield replace(offer, name=_unless_a_product(chosen["name"], shop, day)) if on_sale else offer
    for sku, items in former_skus(decision).items():
        yield replace(_offer(shop, id_, as_slots(items), chosen["products"], {}), sku=sku)


def _offer(
    shop: Shop,
    id_: str,
    slots: Sequence[Slot[str]],
    titles: Mapping[str, str],
    prices: Mapping[str, float | None],
    since: date | None = None,
    terms: Terms | None = None,
) -> Offer:
    """The catalogue has today's ids and titles, and stands in for prices that are not given."""
    catalogue, own, named = shop.catalogue, {}, {}
    regular: dict[str, float] = {}
    for item in options_in(slots):
        own[item], title, price = item, titles.get(item, item), prices.get(item)
        if item in catalogue.ids:
            number = catalogue.ids.number(item)
            own[item], title = catalogue.ids[number], catalogue.label(number)
            price = price or round(float(catalogue.prices[number]), 2)
        named[own[item]] = title
        regular |= {own[item]: price} if price and isfinite(price) else {}
    offer = Offer(
        bundle=id_,
        sku=sku_of(Bundle(id_, ())),
        slots=[
            slot.converted(lambda ids: dict.fromkeys(map(own.__getitem__, ids))) for slot in slots
        ],
        titles=named,
        prices=regular,
        since=since,
    )
    if terms is None:
        return offer
    surcharges = {own[item]: more for item, more in terms.surcharges.items() if item in own}
    return replace(offer, charge=partial(_charge, offer, replace(terms, surcharges=surcharges)))


def _charge(offer: Offer, terms: Terms, units: Mapping[str, float]) -> float:
    if terms.base is None:
        return offer.worth(units) * (1 - (terms.percent or 0) / 100)
    return terms.base + sum(terms.surcharges.get(item, 0) for item in units)


def _unless_a_product(name: str, shop: Shop, launched: date | None) -> str:
    """A name says nothing if the shop sold something under it before the bundle was on sale."""
    orders, lower = shop.orders, name.lower()
    titles = enumerate(title.lower() for title in shop.catalogue.titles)
    namesakes = [item for item, title in titles if lower in (title, title.rpartition(" - ")[0])]
    before = len(orders)
    if launched and orders.times is not None:
        before = int(orders.times.searchsorted(np.datetime64(launched)))
    sold = orders.baskets.indices[: orders.baskets.indptr[before]]
    return "" if namesakes and np.isin(sold, namesakes).any() else name
