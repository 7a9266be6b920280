"""Publishing through WooCommerce's REST API, for the plugin WPC Product Bundles."""

from base64 import b64encode
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from html import unescape
from itertools import count
from typing import Any

from goeswith.data import InputError, Variant
from goeswith.export import Outgoing, wpc
from goeswith.export.drafts import TAG, Mark, description
from goeswith.export.links import additions
from goeswith.export.offers import Offer, UnfitError, weight_of
from goeswith.export.products import ShopProduct
from goeswith.export.woocommerce import name_of, prices_of
from goeswith.publish.connection import Answer, Connection, RefusedError, ShopError
from goeswith.publish.steps import Step, saving, terms
from goeswith.workers import in_runs

API = "/wp-json/wc/v3"
PAGE = 100  # the API's most
BATCH = 25  # a cheap host takes most of a minute to save a hundred
_VARIANT = "id,sku,status,price,weight,attributes"
_PRODUCT = f"{_VARIANT},name,type,stock_status,images,cross_sell_ids"
_OWN = "id,name,status,regular_price,sale_price,meta_data"


class WooCommerce:
    def __init__(self, connection: Connection, token: str, outgoing: Outgoing) -> None:
        if ":" not in token:
            raise InputError("WooCommerce's token is a key and its secret, as in ck_1a:cs_2b.")
        encoded = b64encode(token.encode()).decode()
        connection.secrets.append(encoded)
        connection.headers["Authorization"] = f"Basic {encoded}"
        self._connection, self._catalogue = connection, outgoing.catalogue
        self._own: dict[str, Any] = {}  # by SKU
        self._has_plugin = True
        self.currency = ""

    def read(self, bundled: Callable[[list[ShopProduct]], Collection[str]]) -> list[ShopProduct]:
        found = list(self._pages("/products", _PRODUCT))
        self.currency = str(self._call("GET", "/data/currencies/current").body["code"])
        own = self._read_own()
        products = {str(one["id"]): _product(one) for one in found if one["id"] not in own}
        wanted = set(bundled(list(products.values())))
        # The others may be the SKUs of variations.
        for skus in in_runs(sorted(wanted - products.keys()), BATCH):
            variations = self._pages("/products", "id,parent_id", sku=",".join(skus))
            wanted |= {str(variation["parent_id"]) for variation in variations}
        for one in found:
            if one["type"] == "variable" and (id_ := str(one["id"])) in wanted:
                products[id_] = self._with_variations(products[id_], one)
        return list(products.values())

    def steps(self, offer: Offer) -> tuple[list[Step], Sequence[str]]:
        if not self._has_plugin:
            raise UnfitError("the shop lacks the free plugin WPC Product Bundles")
        variable = any(wpc.is_variable(option, offer) for option in offer.options)
        offer, present = wpc.fitted(offer, variable and self._premium), self._own.get(offer.sku)
        words = {"name": name_of(offer.entry), "description": description(offer, self._catalogue)}
        prices = dict(zip(("regular_price", "sale_price"), prices_of(offer), strict=True))
        mark, settings = Mark.of(offer.sku, **words), wpc.settings(offer)
        meta = [{"key": k, "value": v} for k, v in (settings | {wpc.MARK: str(mark)}).items()]
        weight = weight_of(offer.usual)
        body = prices | {"meta_data": meta, "weight": str(weight or "")}
        if present is None:
            changes, run = None, partial(self._create, offer, body | words)
        else:
            saved = _meta(present)
            sent = Mark.read(saved[wpc.MARK])
            words = {k: text for k, text in words.items() if getattr(sent, k) != getattr(mark, k)}
            repriced = any(_number(present[name]) != _number(prices[name]) for name in prices)
            changes = [*words, *["price"] * repriced, *_changed(settings, saved)]
            run = partial(self._save, "PUT", f"/products/{present['id']}", body | words)
        live = bool(present and present["status"] == "publish")
        what = terms(offer, self.currency)
        sentence = saving(offer.entry.name, what, changes and list(dict.fromkeys(changes)), live)
        return [Step(sentence, None if changes == [] else run)], offer.notes

    def live(self) -> Mapping[str, str]:
        return {
            sku: unescape(p["name"]) for sku, p in self._own.items() if p["status"] == "publish"
        }

    def link(self, wanted: Mapping[str, Sequence[str]]) -> None:
        refused = []
        for ids in in_runs(list(wanted), BATCH):
            updates = []
            for one in self._pages("/products", "id,cross_sell_ids", include=",".join(ids)):
                present = one["cross_sell_ids"]
                if new := additions(present, map(int, wanted[str(one["id"])])):
                    updates.append({"id": one["id"], "cross_sell_ids": [*present, *new]})
            if updates:
                saved = self._call("POST", "/products/batch", json={"update": updates}).body
                refused += [one["error"] for one in saved["update"] if "error" in one]
        if refused:
            reason = self._connection.quote(refused[0]["message"])
            raise RefusedError(f"{len(refused)} of the products could not be changed: {reason}.")

    @cached_property
    def _premium(self) -> bool:
        status = self._call("GET", "/system_status", params={"_fields": "active_plugins"}).body
        return any(one["plugin"].startswith(wpc.PREMIUM_FOLDER) for one in status["active_plugins"])

    def _read_own(self) -> set[int]:
        """The ids of the bundles that goeswith made. Of copies, the first is the one to update."""
        ids = set()
        try:
            for product in self._pages("/products", _OWN, type=wpc.TYPE):
                if mark := Mark.read(_meta(product).get(wpc.MARK)):
                    self._own.setdefault(mark.sku, product)
                    ids.add(product["id"])
        except RefusedError:  # the API knows no such type
            self._has_plugin = False
        return ids

    def _with_variations(self, product: ShopProduct, parent: Any) -> ShopProduct:
        names = tuple(one["name"] for one in parent["attributes"] if one["variation"])
        variants = []
        for one in self._pages(f"/products/{product.id}/variations", _VARIANT):
            values = {attribute["name"]: attribute["option"] for attribute in one["attributes"]}
            if one["status"] == "publish":
                # A variation with no SKU of its own is given its parent's.
                sku = one["sku"] if one["sku"] != product.sku else ""
                weight = _number(one["weight"]) or _number(parent["weight"])
                chosen = tuple(unescape(values.get(name, "")) for name in names)
                variants.append(Variant(str(one["id"]), sku, chosen, _number(one["price"]), weight))
        return replace(product, options=names, variants=tuple(variants))

    def _create(self, offer: Offer, body: dict[str, Any]) -> None:
        # An image that the shop already has goes by its id, so that it is not uploaded again.
        images = [{"id": int(offer.image)}] if offer.image else []
        draft = {"type": wpc.TYPE, "status": "draft", "sku": offer.sku, "tags": [{"name": TAG}]}
        self._save("POST", "/products", body | draft | {"images": images})

    def _save(self, method: str, path: str, body: dict[str, Any]) -> None:
        self._call(method, path, json=body, repeatable=method == "PUT")

    def _pages(self, path: str, fields: str, **filters: str) -> Iterator[Any]:
        query = {"_fields": fields, "per_page": PAGE, "orderby": "id", "order": "asc", **filters}
        for page in count(1):
            answer = self._call("GET", path, params=query | {"context": "edit", "page": page})
            yield from answer.body
            last = _number(answer.headers.get("x-wp-totalpages"))
            if not answer.body or (page >= last if last else len(answer.body) < PAGE):
                return

    def _call(self, method: str, path: str, **request: Any) -> Answer:
        answer, shop = self._connection.call(method, API + path, **request), self._connection.name
        error = answer.body if isinstance(answer.body, dict) else {}
        if answer.body is None or error.get("code") == "rest_no_route":
            raise ShopError(
                f"{shop} does not answer as WooCommerce does: check its address, and that its "
                "permalinks are not set to Plain."
            )
        if answer.status >= 400:
            raise RefusedError(f"{self._connection.quote(error.get('message', answer.status))}.")
        return answer


def _product(found: Any) -> ShopProduct:
    id_, sku, price = str(found["id"]), found["sku"], _number(found["price"])
    sells = found["type"] not in ("variable", "grouped", "external", wpc.TYPE, "bundle")
    return ShopProduct(
        id_,
        unescape(found["name"]),
        (Variant(id_, sku, (), price, _number(found["weight"])),) * sells,
        sku,
        handle=id_,
        image=str(found["images"][0]["id"] or "") if found["images"] else "",
        active=found["status"] == "publish",
        in_stock=found["stock_status"] != "outofstock",
        linked=tuple(map(str, found["cross_sell_ids"])),
    )


def _changed(settings: Mapping[str, Any], saved: Mapping[str, Any]) -> list[str]:
    """Saving a bundle in the shop's editor adds blank settings and renames keys: no change."""

    def members(items: object) -> list[tuple[str, ...]]:
        listed = items.values() if isinstance(items, dict) else ()
        parts = ("id", "qty", "optional", "min", "max")
        return [tuple(str(item.get(part) or 0) for part in parts) for item in listed]

    moved = members(settings["woosb_ids"]) != members(saved.get("woosb_ids"))
    others = (str(saved.get(k) or "") != v for k, v in settings.items() if k != "woosb_ids")
    return ["parts"] * moved + ["terms"] * any(others)


def _meta(product: Any) -> dict[str, Any]:
    return {entry["key"]: entry["value"] for entry in product["meta_data"]}


def _number(text: object) -> float | None:
    try:
        return float(str(text))
    except ValueError:
        return None
