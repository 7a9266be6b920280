"""A stand-in for Shopify's Admin API. Each call is run against the published schema."""

import json
from copy import deepcopy
from functools import cache
from itertools import count
from urllib.parse import parse_qsl

from graphql import execute_sync, parse, validate

from goeswith.publish.shopify.api import VERSION
from tests.publish.stand_in import StandIn
from tests.publish.tea_shop import PRODUCTS, sizes

PAGE = 15
LINKS = "shopify--discovery--product_recommendation.complementary_products"
DONE = {"userErrors": []}


@cache
def checked(schema, query):
    document = parse(query)
    assert not validate(schema, document)
    return document


def page(nodes, first, after=None, **_):
    start = int(after or 0)
    end = start + (first if first == 100 else min(first, PAGE))
    return {
        "nodes": nodes[start:end],
        "pageInfo": {"hasNextPage": end < len(nodes), "endCursor": str(end)},
    }


def refused(message):
    return {"userErrors": [{"message": message}]}


class Shopify(StandIn):
    platform, token = "shopify", "shpat_secret"

    def __init__(self, schema):
        super().__init__()
        self.schema, self.eligible, self._numbers = schema, True, count(1)
        self.products, self.variants, self.discounts, self._jobs = {}, {}, {}, {}
        for sku in PRODUCTS:
            self.add(sku, PRODUCTS[sku][0], sizes(sku))

    def add(self, sku, title=None, variants=None):
        product = self._new_product(handle=sku, title=title or sku, status="ACTIVE")
        for code, (size, price) in (variants or {sku: (None, 1)}).items():
            option = ("Size", size) if size else ("Title", "Default Title")
            self._new_variant(product, sku=code, price=str(price), options=[option])
        return product

    def by_handle(self, handle):
        return next((one for one in self.products.values() if one["handle"] == handle), None)

    def variants_of(self, product):
        return [one for one in self.variants.values() if one["product"]["id"] == product["id"]]

    def offers(self, bundle):
        """The price of each variant, by its parts' SKUs."""
        variants = self.variants_of(bundle)
        return {tuple(self._parts(one)): float(one["price"]) for one in variants}

    # What the tests ask of either platform.

    def made(self):
        return [one for one in self.products.values() if "goeswith.bundle" in one["metafields"]]

    def state(self):
        return deepcopy([self.products, self.variants, self.discounts])

    def others(self):
        """All but the bundles and the links."""
        kept = (one for one in self.products.values() if one not in self.made())
        return deepcopy([(one | {"metafields": None}, self.variants_of(one)) for one in kept])

    def summary(self, bundle):
        """Its title, whether it is on sale, its price, and the units of its first variant."""
        first = self.variants_of(bundle)[0]
        live = bundle["status"] == "ACTIVE"
        return bundle["title"], live, float(first["price"]), self._parts(first)

    def finish(self, bundle, description):
        """As the owner would, by hand."""
        bundle.update(status="ACTIVE", descriptionHtml=description)
        bundle["metafields"]["seo.hidden"] = "0"

    def description(self, bundle):
        return bundle["descriptionHtml"]

    def links(self, sku):
        ids = json.loads(self.by_handle(sku)["metafields"].get(LINKS, "[]"))
        return [self.products[id_]["handle"] for id_ in ids]

    def set_links(self, sku, others):
        ids = [self.by_handle(other)["id"] for other in others]
        self.by_handle(sku)["metafields"][LINKS] = json.dumps(ids)

    def sell_out(self, sku):
        for variant in self.variants_of(self.by_handle(sku)):
            variant["availableForSale"] = False

    def refusal(self, message):
        return 200, {"data": {"any": refused(message)}}, {}

    def is_write(self, request):
        return b'"mutation ' in request.body

    # The API.

    def throttled(self):
        bucket = {"currentlyAvailable": 98, "restoreRate": 1000}
        cost = {"requestedQueryCost": 100, "throttleStatus": bucket}
        error = {"message": "Throttled", "extensions": {"code": "THROTTLED"}}
        return 200, {"errors": [error], "extensions": {"cost": cost}}, {}

    def handle(self, request):
        if request.path == "/admin/oauth/access_token":
            app = {"grant_type": "client_credentials", "client_id": "id", "client_secret": "secret"}
            known = dict(parse_qsl(request.body.decode())) == app
            return (200, {"access_token": self.token}, {}) if known else (400, b"", {})
        if request.headers["X-Shopify-Access-Token"] != self.token:
            return 401, {"errors": "Invalid API key or access token"}, {}
        assert request.path == f"/admin/api/{VERSION}/graphql.json"
        call = json.loads(request.body)
        document = checked(self.schema, call["query"])
        result = execute_sync(self.schema, document, self._root(), None, call["variables"])
        assert not result.errors, result.errors
        return 200, {"data": result.data}, {}

    def _root(self):
        def every(things, view):
            return lambda _, **paging: page(list(map(view, things.values())), **paging)

        bundles = {"eligibleForBundles": self.eligible, "ineligibilityReason": "Old checkout"}
        root = {
            "shop": {"currencyCode": "GBP", "features": {"bundles": bundles}},
            "products": every(self.products, self._product),
            "productVariants": every(self.variants, self._variant),
            "discountNodes": every(self.discounts, self._discount),
            "product": lambda _, id: self._product(self.products[id]),
            "nodes": lambda _, ids: [self._product(self.products[id_]) for id_ in ids],
            "discountNode": lambda _, id: self._discount(self.discounts[id]),
            "productOperation": lambda _, id: self._jobs[id].pop(0),
            "productSet": self._set_product,
            "productUpdate": lambda _, product: (
                self.products[product["id"]].update(product) or DONE
            ),
            "productVariantRelationshipBulkUpdate": self._set_parts,
            "metafieldsSet": self._set_metafields,
            "discountAutomaticDeactivate": self._deactivate,
        }
        verbs = (f"{kind}{verb}" for kind in ("Basic", "Bxgy") for verb in ("Create", "Update"))
        return root | {f"discountAutomatic{verb}": self._set_discount for verb in verbs}

    def _new_product(self, **fields):
        id_ = f"gid://shopify/Product/{next(self._numbers)}"
        return self.products.setdefault(id_, {"id": id_, "metafields": {}} | fields)

    def _new_variant(self, product, **fields):
        id_ = f"gid://shopify/ProductVariant/{next(self._numbers)}"
        item = {"measurement": {"weight": {"value": 0.25, "unit": "KILOGRAMS"}}}
        usual = {"product": {"id": product["id"]}, "availableForSale": True, "parts": {}}
        return self.variants.setdefault(id_, {"id": id_, "inventoryItem": item} | usual | fields)

    def _parts(self, variant):
        return {self.variants[id_]["sku"]: units for id_, units in variant["parts"].items()}

    def _product(self, product):
        def metafield(_, namespace, key):
            value = product["metafields"].get(f"{namespace}.{key}")
            return value and {"value": value}

        def variants(_, **paging):
            return page(list(map(self._variant, self.variants_of(product))), **paging)

        image = {"__typename": "MediaImage", "preview": {"image": {"url": "https://cdn.example/p"}}}
        media = image if product["handle"] == "pot" else None
        fields = {"metafield": metafield, "variants": variants, "featuredMedia": media}
        return product | fields | {"__typename": "Product"}

    def _variant(self, variant):
        parts = [{"productVariant": {"id": i}, "quantity": n} for i, n in variant["parts"].items()]
        return variant | {
            "position": list(self.variants).index(variant["id"]),
            "selectedOptions": [{"name": name, "value": v} for name, v in variant["options"]],
            "productVariantComponents": {"nodes": parts},
        }

    def _discount(self, discount):
        value, kind = discount["customerGets"]["value"], "DiscountPercentage"
        if "percentage" not in value:
            amount = {
                "__typename": "DiscountAmount",
                "amount": value["discountOnQuantity"]["effect"],
            }
            value, kind = {"effect": amount}, "DiscountOnQuantity"
        items = {name: {"nodes": [{"id": i} for i in ids]} for name, ids in discount["on"].items()}
        gets = {
            "value": value | {"__typename": kind},
            "items": items | {"__typename": "DiscountProducts"},
        }
        return {"id": discount["id"], "discount": discount | {"customerGets": gets}}

    def _set_product(self, _, identifier, input, synchronous):
        """Lists are replaced whole, as the schema says."""
        product = self.products.get(identifier.get("id")) or self.by_handle(identifier["handle"])
        product = product or self._new_product()
        given, options = input.pop("variants"), input.pop("productOptions")
        chosen = [[(v["optionName"], v["name"]) for v in one.pop("optionValues")] for one in given]
        offered = {
            (option["name"], value["name"]) for option in options for value in option["values"]
        }
        assert len(options) <= 3
        assert len(set(map(tuple, chosen))) == len(chosen) <= 2048
        assert offered == {pair for pairs in chosen for pair in pairs}
        if "metafields" in input:
            fields = input["metafields"]
            input["metafields"] = {f"{m['namespace']}.{m['key']}": m["value"] for m in fields}
        product.update(input)
        for old in self.variants_of(product):
            if old["id"] not in [one.get("id") for one in given]:
                del self.variants[old["id"]]
        for one, pairs in zip(given, chosen, strict=True):
            variant = self.variants[one["id"]] if "id" in one else self._new_variant(product)
            variant.update(one, options=pairs, sku=one["inventoryItem"]["sku"])
        job = {"__typename": "ProductSetOperation", "id": f"job{len(self._jobs)}"} | DONE
        done = job | {"status": "COMPLETE", "product": product}
        self._jobs[job["id"]] = [job | {"status": "ACTIVE"}, done, done, done]
        return {"productSetOperation": job} | DONE

    def _set_parts(self, _, input):
        for one in input:
            variant = self.variants[one["parentProductVariantId"]]
            parts, lists = variant["parts"], "productVariantRelationshipsTo"
            created, updated = one.get(f"{lists}Create") or [], one.get(f"{lists}Update") or []
            if any(part["id"] in parts for part in created):
                return refused("Duplicate product variant relationship")
            parts.update({part["id"]: part["quantity"] for part in created + updated})
            for id_ in one.get(f"{lists}Remove") or ():
                del parts[id_]
            assert one["priceInput"]["calculation"] == "FIXED"
            variant["price"] = one["priceInput"]["price"]
        return DONE

    def _set_metafields(self, _, metafields):
        assert len(metafields) <= 25
        for one in metafields:
            key = f"{one['namespace']}.{one['key']}"
            if key == LINKS and not self.products.keys() >= set(json.loads(one["value"])):
                return refused("Value references non-existent resource")
            self.products[one["ownerId"]]["metafields"][key] = one["value"]
        return DONE

    def _set_discount(self, info, id=None, **given):
        (fields,) = given.values()
        if not id:
            id = f"gid://shopify/DiscountAutomaticNode/{next(self._numbers)}"
            kind = "D" + info.field_name[1:].removesuffix("Create")
            status = "SCHEDULED" if fields["startsAt"] > "2090" else "ACTIVE"
            on = {"products": [], "productVariants": []}
            self.discounts[id] = {"id": id, "__typename": kind, "status": status, "on": on}
        self.discounts[id].update(fields)
        edits = fields["customerGets"]["items"]["products"]
        for name, ids in self.discounts[id]["on"].items():
            wanted = dict.fromkeys([*ids, *edits.get(f"{name}ToAdd", ())])
            ids[:] = [one for one in wanted if one not in edits.get(f"{name}ToRemove", ())]
        return DONE

    def _deactivate(self, _, id):
        self.discounts[id]["status"] = "EXPIRED"
        return DONE
