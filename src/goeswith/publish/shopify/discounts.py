"""An "any 3" deal as automatic discounts, one for each tier, where they charge it exactly."""

from dataclasses import dataclass
from functools import partial
from statistics import mode
from typing import Any, TypeAlias

from goeswith.export import Outgoing
from goeswith.export.offers import Offer, Option, cost_of
from goeswith.export.shopify import MOST_OPTIONS
from goeswith.pricing import Tier
from goeswith.publish.shopify.api import Api
from goeswith.publish.steps import Step, saving
from goeswith.web.money import money

PERCENT_OFF, AMOUNT_OFF = "DiscountAutomaticBasic", "DiscountAutomaticBxgy"
TAG = "goeswith"
MOST_ITEMS = 100
# A discount has no draft state, so it is scheduled for a day that will not come by itself.
NOT_YET = "2099-01-01T00:00:00Z"

Key: TypeAlias = tuple[str, str]  # a discount's type, and its tag: a SKU and the tier's count


@dataclass(frozen=True)
class PresentDiscount:
    id: str
    title: str
    status: str

    @property
    def live(self) -> bool:
        return self.status == "ACTIVE"


@dataclass(frozen=True)
class Discount:
    kind: str
    count: int
    off: float  # a share of each product's price, or an amount off the last of `count`
    title: str
    offer: Offer

    @property
    def key(self) -> Key:
        return self.kind, f"{self.offer.sku} x{self.count}"

    def step(self, api: Api, present: PresentDiscount | None) -> Step:
        what = f"an automatic discount on {len(self.offer.options)} products"
        if not present:
            sentence = f"Create {self.title!r}, not yet active: {what}."
            return Step(sentence, partial(self._create, api))
        saved = api.query("Discount", id=present.id)["discount"]["customerGets"]
        lists = {name: saved["items"].get(name, {"nodes": ()}) for name in self._items()}
        items = {name: [node["id"] for node in found["nodes"]] for name, found in lists.items()}
        value = saved["value"]
        off = value.get("percentage") or value["effect"].get("amount", {}).get("amount", 0)
        differing = {
            "name": present.title != self.title,
            "price": round(float(off) - self.off, 6) != 0,
            "products": any(set(items[name]) != set(ids) for name, ids in self._items().items()),
        }
        changes = [name for name, differs in differing.items() if differs]
        run = partial(api.change, f"Update{self.kind}", id=present.id, discount=self._terms(items))
        return Step(saving(self.title, what, changes, present.live), run if changes else None)

    def _create(self, api: Api) -> None:
        # Other products' deals and free shipping must still apply in the same cart.
        combines = {"productDiscounts": True, "shippingDiscounts": True, "orderDiscounts": False}
        new = {"startsAt": NOT_YET, "tags": [TAG, self.key[1]], "combinesWith": combines}
        discount = self._terms({}) | new | {"context": {"all": "ALL"}}
        api.change(f"Create{self.kind}", discount=discount, repeatable=False)

    def _items(self) -> dict[str, list[str]]:
        options = self.offer.options
        return {
            "products": [one.product.id for one in options if one.whole],
            "productVariants": [v.handle for one in options if not one.whole for v in one.variants],
        }

    def _terms(self, present: dict[str, list[str]]) -> dict[str, Any]:
        edits = {}
        for name, ids in self._items().items():
            edits[f"{name}ToAdd"] = ids
            edits[f"{name}ToRemove"] = [id_ for id_ in present.get(name, ()) if id_ not in ids]
        items = {"products": {name: ids for name, ids in edits.items() if ids}}
        if self.kind == PERCENT_OFF:
            least = {"quantity": {"greaterThanOrEqualToQuantity": str(self.count)}}
            gets = {"value": {"percentage": self.off}, "items": items}
            return {"title": self.title, "minimumRequirement": least, "customerGets": gets}
        last = {"quantity": "1", "effect": {"amount": f"{self.off:.2f}"}}
        return {
            "title": self.title,
            "customerBuys": {"value": {"quantity": str(self.count - 1)}, "items": items},
            "customerGets": {"value": {"discountOnQuantity": last}, "items": items},
        }


def discounts_for(offer: Offer, outgoing: Outgoing, currency: str) -> tuple[Offer, list[Discount]]:
    """None at all unless the deal's first tier can be one."""
    slot, price = offer.slots[0], offer.entry.price
    entitled = sum(1 if option.whole else len(option.variants) for option in slot.items)
    if not price or offer.entry.shape != "pick" or slot.quantity > 1 or entitled > MOST_ITEMS:
        return offer, []
    tiers = [Tier(slot.pick, offer.base, offer.percent), *price.tiers]
    whole = offer
    if offer.base is not None and slot.pick > MOST_OPTIONS:  # so it can't be a bundle instead
        usual = mode(map(_plain_price, slot.items))
        offer = offer.keeping(lambda one: _plain_price(one) == usual, "a discount is one amount")
    first, *more = (_discount(offer, tier, outgoing, currency) for tier in tiers)
    if not first:
        return whole, []
    offer = offer.noting("also counts several of the same product, as Shopify's discounts do")
    offer = offer.without_tiers() if None in more else offer
    return offer, [first, *filter(None, more)]


def _discount(offer: Offer, tier: Tier, outgoing: Outgoing, currency: str) -> Discount | None:
    def earns(option: Option) -> float:
        """From each unit, if the shopper takes only this product."""
        if tier.price is not None:
            return tier.price / tier.count + option.surcharge
        return (offer.entry.product_of[option.item].price or 0) * (1 - (tier.percent or 0) / 100)

    share, options, price = 1 - outgoing.min_margin, offer.options, offer.entry.price
    too_cheap = any(cost_of(o.item, outgoing.catalogue) > earns(o) * share + 1e-6 for o in options)
    if tier.count < 2 or (too_cheap and not (price and price.under_floor)):
        return None
    name = offer.entry.name
    if tier.price is None:
        title = f"{name}: {tier.percent or 0:g}% off {tier.count} or more"
        off = round((tier.percent or 0) / 100, 6)
        return Discount(PERCENT_OFF, tier.count, off, title, offer) if off else None
    # An amount off gives one price only if it is the same for every mix, and fits in one product.
    prices = [option.variants[0].price or 0 for option in options]
    plain = set(map(_plain_price, options))
    off = round(tier.count * max(plain) - tier.price, 2)
    if len(plain) > 1 or not 0 < off <= min(prices):
        return None
    word = "from" if any(option.surcharge for option in options) else "for"
    title = f"{name}: {tier.count} {word} {money(tier.price, currency)}"
    return Discount(AMOUNT_OFF, tier.count, off, title, offer)


def _plain_price(option: Option) -> float:
    return round((option.variants[0].price or 0) - option.surcharge, 2)


def present_discounts(api: Api) -> dict[Key, PresentDiscount]:
    found: dict[Key, PresentDiscount] = {}
    for node in api.pages("Discounts"):
        one = node["discount"]
        tags = one.get("tags", ())
        for tag in (tag for tag in tags if TAG in tags and tag.startswith("BUNDLE-")):
            present = PresentDiscount(node["id"], one["title"], one["status"])
            found.setdefault((one["__typename"], tag), present)
    return found
