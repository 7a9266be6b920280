"""A stand-in for WooCommerce's REST API with WPC Product Bundles, after the real ones."""

import json
from base64 import b64encode
from copy import deepcopy
from html import escape, unescape
from math import ceil

from tests.publish.stand_in import StandIn
from tests.publish.tea_shop import PRODUCTS, sizes

PAGE = 15  # fewer than are asked for, as some hosts allow


class WooCommerce(StandIn):
    platform, token = "woocommerce", "ck_key:cs_secret"

    def __init__(self):
        super().__init__()
        self.products, self.plugin = {}, "woo-product-bundle-premium"
        for sku, (title, _) in PRODUCTS.items():
            parent = self.add(sku, name=escape(title), images=[{"id": 900}] * (sku == "pot"))
            for code, (size, price) in sizes(sku).items():
                if size:
                    parent.update(type="variable", attributes=[{"name": "Size", "variation": True}])
                    own = {"attributes": [{"name": "Size", "option": size}], "price": str(price)}
                    self.add(code, type="variation", parent_id=parent["id"], **own)
                parent["price"] = str(price)

    def add(self, sku, **fields):
        id_ = 100 + len(self.products)
        lists = {name: [] for name in ("attributes", "images", "cross_sell_ids", "meta_data")}
        usual = {"type": "simple", "status": "publish", "stock_status": "instock", "name": sku}
        plain = {"id": id_, "sku": sku, "parent_id": 0, "price": "", "weight": "0.25"}
        return self.products.setdefault(id_, lists | usual | plain | fields)

    def by_sku(self, sku):
        return next((one for one in self.products.values() if one["sku"] == sku), None)

    # What the tests ask of either platform.

    def made(self):
        return [one for one in self.products.values() if one["type"] == "woosb"]

    def state(self):
        return deepcopy(self.products)

    def others(self):
        """All but the bundles and the links."""
        kept = (one for one in self.state().values() if one["type"] != "woosb")
        return [one | {"cross_sell_ids": None} for one in kept]

    def summary(self, bundle):
        """Its title, whether it is on sale, its price, and the units of its first variant."""
        items = self.meta(bundle)["woosb_ids"].values()
        parts = {
            self.products[int(i["id"])]["sku"]: int(i["qty"]) for i in items if i["qty"] != "0"
        }
        price = float(bundle["sale_price"] or bundle["regular_price"])
        return unescape(bundle["name"]), bundle["status"] == "publish", price, parts

    def finish(self, bundle, description):
        """As the owner would, by hand."""
        bundle.update(status="publish", description=description)

    def description(self, bundle):
        return bundle["description"]

    def links(self, sku):
        return [self.products[id_]["sku"] for id_ in self.by_sku(sku)["cross_sell_ids"]]

    def set_links(self, sku, others):
        self.by_sku(sku)["cross_sell_ids"] = [self.by_sku(other)["id"] for other in others]

    def sell_out(self, sku):
        self.by_sku(sku)["stock_status"] = "outofstock"

    def refusal(self, message):
        return 400, {"code": "refused", "message": message}, {}

    def is_write(self, request):
        return request.method != "GET"

    # The API.

    def meta(self, product):
        return {entry["key"]: entry["value"] for entry in product["meta_data"]}

    def handle(self, request):
        if request.headers["Authorization"] != f"Basic {b64encode(self.token.encode()).decode()}":
            return 401, {"code": "woocommerce_rest_cannot_view"}, {}
        body = json.loads(request.body or "null")
        match request.method, *request.path.removeprefix("/wp-json/wc/v3/").split("/"):
            case "GET", "data", "currencies", "current":
                return 200, {"code": "GBP"}, {}
            case "GET", "system_status":
                return 200, {"active_plugins": [{"plugin": f"{self.plugin}/main.php"}]}, {}
            case "GET", "products":
                return self._list(request.query, 0)
            case "GET", "products", parent, "variations":
                return self._list(request.query, int(parent))
            case "POST", "products":
                if self.by_sku(body["sku"]):
                    return self.refusal("Invalid or duplicated SKU.")
                return 201, self.add(**body), {}
            case "PUT", "products", id_:
                return 200, self._update(int(id_), body), {}
            case "POST", "products", "batch":
                return 200, {"update": [self._update(one["id"], one) for one in body["update"]]}, {}
        return 404, {"code": "rest_no_route"}, {}

    def _list(self, query, parent):
        if query.get("type") == "woosb" and not self.plugin:
            return self.refusal("Invalid parameter(s): type")
        found = [
            {name: one[name] for name in query["_fields"].split(",")}
            for one in self.products.values()
            if (one["sku"] in query["sku"].split(",") if "sku" in query else True)
            and (one["parent_id"] == parent or "sku" in query)
            and one["type"] == query.get("type", one["type"])
            and str(one["id"]) in query.get("include", str(one["id"])).split(",")
        ]
        start = PAGE * (int(query["page"]) - 1)
        return 200, found[start : start + PAGE], {"X-WP-TotalPages": ceil(len(found) / PAGE)}

    def _update(self, id_, fields):
        product = self.products[id_]
        meta = self.meta(product) | self.meta({"meta_data": []} | fields)
        product.update(fields, meta_data=[{"key": k, "value": v} for k, v in meta.items()])
        return product
