"""A Shopify shop as it is now, and the form that each offer takes in it."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import Any

from goeswith.data import Variant
from goeswith.export import Outgoing
from goeswith.export.drafts import Mark
from goeswith.export.links import additions
from goeswith.export.offers import Offer, UnfitError
from goeswith.export.products import ShopProduct
from goeswith.export.shopify import LINKS_KEY, LINKS_NAMESPACE
from goeswith.publish.connection import Connection, RefusedError
from goeswith.publish.shopify.api import Api
from goeswith.publish.shopify.bundles import Bundle, Present
from goeswith.publish.shopify.discounts import (
    Key,
    PresentDiscount,
    discounts_for,
    present_discounts,
)
from goeswith.publish.steps import Step
from goeswith.workers import in_runs

METAFIELDS_A_CALL = 25  # the API's most
_GRAMS = {"GRAMS": 1, "KILOGRAMS": 1000, "OUNCES": 28.349523125, "POUNDS": 453.59237}
_LINKS = {"namespace": LINKS_NAMESPACE, "key": LINKS_KEY, "type": "list.product_reference"}


class Shopify:
    def __init__(self, connection: Connection, token: str, outgoing: Outgoing) -> None:
        self._api, self._quote, self._outgoing = Api(connection, token), connection.quote, outgoing
        self._bundles: dict[str, Present] = {}  # by SKU
        self._discounts: dict[Key, PresentDiscount] = {}
        self._handles: set[str] = set()
        self._deleted: set[str] = set()  # products that are still linked to
        self._no_bundles = self._no_discounts = ""  # why not
        self.currency = ""

    def read(self, bundled: Callable[[list[ShopProduct]], Collection[str]]) -> list[ShopProduct]:
        self._api.sign_in()
        shop = self._api.query("Shop")
        self.currency, bundles = shop["currencyCode"], shop["features"]["bundles"]
        if not bundles["eligibleForBundles"]:
            reason = self._quote(bundles["ineligibilityReason"])
            self._no_bundles = f"Shopify lets this shop sell no bundles ({reason})"
        try:
            self._discounts = present_discounts(self._api)
        except RefusedError as error:
            self._no_discounts = f"the shop's discounts can't be read ({self._quote(error)})"
        found, variants, products = list(self._api.pages("Products")), defaultdict(list), []
        for variant in self._api.pages("Variants"):
            variants[variant["product"]["id"]].append(variant)
        for one in found:
            if mark := Mark.read((one["mark"] or {}).get("value")):
                present = Present(one["id"], one["title"], one["status"] == "ACTIVE", mark)
                self._bundles.setdefault(mark.sku, present)
            elif its := variants[one["id"]]:
                products.append(_product(one, sorted(its, key=lambda v: v["position"])))
        self._handles = {one["handle"] for one in found}
        linked = {id_ for product in products for id_ in product.linked}
        self._deleted = linked - {one["id"] for one in found}
        return products

    def steps(self, offer: Offer) -> tuple[list[Step], Sequence[str]]:
        if offer.entry.shape == "pick" and self._no_discounts:
            raise UnfitError(self._no_discounts)
        present = self._bundles.get(offer.sku)
        offer, discounts = discounts_for(offer, self._outgoing, self.currency)
        if discounts:
            steps = [one.step(self._api, self._discounts.get(one.key)) for one in discounts]
        else:
            if self._no_bundles:
                raise UnfitError(self._no_bundles)
            bundle = Bundle(self._api, offer, self._outgoing.catalogue, present)
            if not present and bundle.handle in self._handles:
                raise UnfitError(f"another product has its handle, {bundle.handle}")
            offer, steps = bundle.offer, [bundle.step(self.currency)]
        # What it was before would go on charging its old price.
        wanted = {discount.key for discount in discounts}
        for key, old in self._discounts.items():
            if _sku_in(key) == offer.sku and key not in wanted and old.status != "EXPIRED":
                steps.append(self._withdrawal("WithdrawDiscount", old))
        if discounts and present and present.live:
            steps.append(self._withdrawal("WithdrawProduct", present))
        return steps, offer.notes

    def live(self) -> Mapping[str, str]:
        discounts = {_sku_in(key): one.title for key, one in self._discounts.items() if one.live}
        return discounts | {sku: one.title for sku, one in self._bundles.items() if one.live}

    def link(self, wanted: Mapping[str, Sequence[str]]) -> None:
        refused, reason = 0, ""
        for ids in in_runs(list(wanted), METAFIELDS_A_CALL):
            metafields = []
            for one in filter(None, self._api.query("Links", ids=ids)):
                # A link to a deleted product leads nowhere, and can't be saved again.
                present = [id_ for id_ in _links(one) if id_ not in self._deleted]
                if new := additions(present, wanted[one["id"]]):
                    value = json.dumps([*present, *new])
                    metafields.append(_LINKS | {"ownerId": one["id"], "value": value})
            try:
                if metafields:
                    self._api.change("SetMetafields", metafields=metafields)
            except RefusedError as error:
                refused, reason = refused + len(metafields), str(error)
        if refused:
            raise RefusedError(f"{refused} of the products could not be changed: {reason}")

    def _withdrawal(self, call: str, old: Present | PresentDiscount) -> Step:
        sentence = f"Take {old.title!r} off sale: the deal no longer has these terms."
        return Step(sentence, partial(self._api.change, call, id=old.id))


def _product(found: Any, variants: Sequence[Any]) -> ShopProduct:
    image = ((found["featuredMedia"] or {}).get("preview") or {}).get("image")
    several = len(variants) > 1
    return ShopProduct(
        found["id"],
        found["title"],
        tuple(map(_variant, variants)),
        sku="" if several else variants[0]["sku"] or "",
        handle=found["handle"],
        options=tuple(option["name"] for option in variants[0]["selectedOptions"]),
        image=image["url"] if image else "",
        active=found["status"] == "ACTIVE",
        in_stock=any(variant["availableForSale"] for variant in variants),
        linked=_links(found),
    )


def _variant(found: Any) -> Variant:
    weight = found["inventoryItem"]["measurement"]["weight"]
    return Variant(
        found["id"],
        found["sku"] or "",
        tuple(option["value"] for option in found["selectedOptions"]),
        float(found["price"]),
        weight["value"] * _GRAMS[weight["unit"]] if weight else None,
    )


def _links(product: Any) -> tuple[str, ...]:
    return tuple(json.loads(product["links"]["value"])) if product["links"] else ()


def _sku_in(key: Key) -> str:
    return key[1].partition(" ")[0]
