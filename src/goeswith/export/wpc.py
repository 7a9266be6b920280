"""An offer in the terms of WPC Product Bundles, the free WooCommerce plugin."""

from typing import Any

from goeswith.data import Slot, Variant
from goeswith.export.offers import Offer, Option, UnfitError

TYPE = "woosb"
MARK = "goeswith"


def fitted(offer: Offer) -> Offer:
    """As much of the offer as the plugin charges exactly.

    It limits only the number of products in the whole bundle, so just one slot can be a choice.
    """
    offer = offer.keeping(lambda one: not one.surcharge, "the plugin can't add a surcharge")
    several = {one for slot in offer.slots if slot.pick > 1 for one in slot.items}
    offer = offer.keeping(
        lambda one: one.whole or _can_list(one, one in several),
        "the plugin can't leave out the variations whose price differs",
    )
    menus = _menus(offer)
    if fault := _fault(offer, menus):
        raise UnfitError(f"the plugin can't {fault}")
    if titles := ", ".join(option.title for option in offer.options if option in menus):
        offer = offer.noting(
            f"sells only with the plugin's Premium version, for variations of {titles}"
        )
    tiers = offer.entry.price.tiers if offer.entry.price else ()
    return offer.noting("goes without its price for taking more" * bool(tiers))


def settings(offer: Offer) -> dict[str, Any]:
    """The product's meta data. The plugin stores text, and so does this."""
    items: list[dict[str, str]] = []
    menus, limit = _menus(offer), ""
    for slot in offer.slots:
        members = _members(slot, menus)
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


def _menus(offer: Offer) -> set[Option]:
    """The variable products that need a menu of their own, which the free plugin does not show.

    None do if their variations can be listed as the bundle's one choice.
    """
    variable = {
        option: slot.pick > 1
        for slot in offer.slots
        for option in slot.items
        if option.whole and any(one.handle != option.product.id for one in option.variants)
    }
    listed = all(_can_list(*pair) for pair in variable.items()) and not _fault(offer, set())
    return set() if listed else set(variable)


def _members(slot: Slot[Option], menus: set[Option]) -> list[tuple[str, str]]:
    """The id and SKU of each product or variation that it lists."""
    members = []
    for option in slot.items:
        if option in menus:
            members.append((option.product.id, option.product.sku))
        else:
            members += [(variant.handle, variant.sku) for variant in option.variants]
    return members


def _fault(offer: Offer, menus: set[Option]) -> str:
    choices = [slot for slot in offer.slots if len(_members(slot, menus)) > slot.pick]
    if len(choices) > 1:
        narrowed = any(not option.whole for slot in choices for option in slot.items)
        what = "variations whose price differs" if narrowed else "wrong mixes of its choices"
        return f"keep shoppers from {what}"
    return "make shoppers take several of a choice" * any(s.quantity > 1 for s in choices)


def _can_list(option: Option, among_several: bool) -> bool:
    """A variation for "any size" can't go in a cart, and two sizes would pass for two products."""

    def complete(variant: Variant) -> bool:
        return bool(variant.handle) and sum(map(bool, variant.values)) == len(
            option.product.options
        )

    return all(map(complete, option.variants)) and not (among_several and option.variants[1:])
