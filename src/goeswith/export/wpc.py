"""An offer in the terms of WPC Product Bundles, a WooCommerce plugin with a free version."""

from typing import Any

from goeswith.data import Slot, Variant
from goeswith.export.offers import Offer, Option, UnfitError

TYPE = "woosb"
MARK = "goeswith"
PREMIUM_FOLDER = "woo-product-bundle-premium/"


def fitted(offer: Offer, premium: bool) -> Offer:
    """As much of the offer as the plugin charges exactly.

    It limits only the number of products in the whole bundle, so just one slot can be a choice.
    """
    # The free version's editor drops variations on saving, and sells the rest at the full price.
    offer = offer.keeping(
        lambda one: premium or not is_variable(one, offer),
        "variations take the plugin's Premium version",
    )
    offer = offer.keeping(lambda one: not one.surcharge, "the plugin can't add a surcharge")
    several = {one for slot in offer.slots if slot.pick > 1 for one in slot.items}
    offer = offer.keeping(
        lambda one: one.whole or _can_list(one, one in several),
        "the plugin can't leave out the variations whose price differs",
    )
    choices = [slot for slot in offer.slots if len(_members(slot)) > slot.pick]
    if len(choices) > 1:
        narrowed = any(not option.whole for slot in choices for option in slot.items)
        what = "variations whose price differs" if narrowed else "wrong mixes of its choices"
        raise UnfitError(f"the plugin can't keep shoppers from {what}")
    if choices and choices[0].quantity > 1:
        raise UnfitError("the plugin can't make shoppers take several of a choice")
    return offer.without_tiers()


def is_variable(option: Option, offer: Offer) -> bool:
    others = (variant.handle != option.product.id for variant in option.variants)
    return bool(offer.entry.product_of[option.item].variants) or any(others)


def settings(offer: Offer) -> dict[str, Any]:
    """The product's meta data. The plugin stores text, and so does this."""
    items: list[dict[str, str]] = []
    limit = ""
    for slot in offer.slots:
        members = _members(slot)
        for at, (id_, sku) in enumerate(members):
            items.append({"id": id_, "sku": sku, "qty": str(slot.quantity)})
            if len(members) > slot.pick:
                items[-1] |= {
                    "qty": str(int(at < slot.pick)),
                    "optional": "1",
                    "min": "0",
                    "max": "1",
                }
                limit = str(offer.entry.units)
    return {
        "woosb_ids": {f"p{at}": item for at, item in enumerate(items, 1)},
        "woosb_disable_auto_price": "off" if offer.base is None else "on",
        "woosb_discount": f"{offer.percent:g}" if offer.percent else "",
        "woosb_discount_amount": "",
        "woosb_limit_whole_min": limit,
        "woosb_limit_whole_max": limit,
        "woosb_exclude_unpurchasable": "no",  # or it would be sold with a part missing
        "woosb_shipping_fee": "each",  # by the parts' own weights and shipping classes
    }


def _members(slot: Slot[Option]) -> list[tuple[str, str]]:
    """Ids and SKUs: of a product if the shopper may have any of it, else of each variation."""
    members = []
    for option in slot.items:
        if option.whole:
            members.append((option.product.id, option.product.sku))
        else:
            members += [(variant.handle, variant.sku) for variant in option.variants]
    return members


def _can_list(option: Option, among_several: bool) -> bool:
    """A variation for "any size" can't go in a cart, and two sizes would pass for two products."""

    def complete(variant: Variant) -> bool:
        return bool(variant.handle) and sum(map(bool, variant.values)) == len(
            option.product.options
        )

    return all(map(complete, option.variants)) and not (among_several and option.variants[1:])
