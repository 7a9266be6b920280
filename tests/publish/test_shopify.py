import json
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from graphql import (
    FieldNode,
    get_named_type,
    is_leaf_type,
    parse,
    specified_rules,
    validate,
)
from graphql.validation import NoDeprecatedCustomRule

from goeswith.data import Catalogue, InputError, Slot, Variant, filling
from goeswith.export import Outgoing
from goeswith.export.offers import UnfitError, offer_of
from goeswith.export.products import Match, ShopProduct
from goeswith.policy import Entry, Product, sku_of
from goeswith.pricing import Price
from goeswith.publish import ShopError, connection
from goeswith.publish.shopify.api import Api, calls
from goeswith.publish.shopify.choices import choices_of
from goeswith.publish.shopify.discounts import discounts_for
from goeswith.review import Review, edit, restock
from tests.publish.shopify import LINKS
from tests.publish.tea_shop import CANDLES


@pytest.fixture
def shop(open_shop):
    return open_shop("shopify")


def cost(schema, selections, parent):
    """The most that Shopify's documented rules charge: a point an object, and two a list."""
    points = 0
    for node in selections.selections:
        if not isinstance(node, FieldNode):
            points += cost(
                schema, node.selection_set, schema.get_type(node.type_condition.name.value)
            )
        elif node.name.value not in ("__typename", "pageInfo"):
            kind = get_named_type(parent.fields[node.name.value].type)
            inner = 0 if is_leaf_type(kind) else cost(schema, node.selection_set, kind)
            first = [
                int(one.value.value) for one in node.arguments or () if one.name.value == "first"
            ]
            points += 2 + first[0] * inner if first else inner + (not is_leaf_type(kind))
    return points


@pytest.mark.parametrize("name", calls())
def test_each_call_fits_the_published_schema_and_the_cost_limit(schema, name):
    document = parse(calls()[name])
    assert not validate(schema, document, [*specified_rules, NoDeprecatedCustomRule])
    (call,) = document.definitions
    assert cost(schema, call.selection_set, schema.get_root_type(call.operation)) <= 1000


def test_a_draft_has_an_image_a_weight_and_its_sku(shop, publish, folder):
    publish(shop, "Tea Set")
    (bundle,) = shop.made()
    (variant,) = shop.variants_of(bundle)
    assert bundle["files"][0]["originalSource"] == "https://cdn.example/p"
    assert variant["inventoryItem"]["measurement"]["weight"] == {"value": 750, "unit": "GRAMS"}
    assert variant["sku"] == sku_of(Review.open(folder)["Tea Set"])
    assert (variant["compareAtPrice"], variant["requiresComponents"]) == ("50.00", True)


def test_shoppers_choose_among_the_sizes_that_the_price_covers(shop, publish):
    assert "does not offer Apron in XXL" in publish(shop, "Cook's Set")
    (bundle,) = shop.made()
    assert shop.offers(bundle) == {(f"apron-{a}", f"mitt-{m}"): 24.99 for a in "SL" for m in "SL"}
    assert shop.variants_of(bundle)[1]["options"] == [
        ("Apron (Size)", "S"),
        ("Oven Mitt (Size)", "L"),
    ]


def test_each_choice_has_its_own_surcharge_and_follows_the_stock(shop, publish, folder):
    publish(shop, "Pot and Tea")
    (bundle,) = shop.made()
    prices = {("pot", f"tea{n}"): price for n, price in enumerate([31.99, 31.99, 31.99, 37.99])}
    assert shop.offers(bundle) == prices
    shop.finish(bundle, "")
    restock(Review.open(folder).run, {"tea1": 0})
    publish(shop)
    assert shop.offers(bundle) == {parts: p for parts, p in prices.items() if "tea1" not in parts}
    assert "seo.hidden" in bundle["metafields"]


def test_any_three_becomes_a_discount_for_each_tier_that_is_not_yet_active(shop, publish, folder):
    assert "several of the same product" in publish(shop, "Any 3 Jams")
    price = Review.open(folder)["Any 3 Jams"].price
    charged = {}
    for one in shop.discounts.values():
        taken = int(one["customerBuys"]["value"]["quantity"]) + 1
        off = one["customerGets"]["value"]["discountOnQuantity"]["effect"]["amount"]
        charged[taken] = round(5 * taken - float(off), 2)
        assert (one["status"], len(one["on"]["products"])) == ("SCHEDULED", 6)
    assert charged == {3: price.base, 6: price.tiers[0].price}


def test_a_percentage_is_a_discount_from_so_many_on(shop, publish, folder):
    publish(shop, "Any 2 Candles")
    restock(Review.open(folder).run, {"wax3": 0})
    assert "Update the products" in publish(shop)
    terms = {
        one["minimumRequirement"]["quantity"]["greaterThanOrEqualToQuantity"]: (
            one["customerGets"]["value"]["percentage"],
            [shop.products[id_]["handle"] for id_ in one["on"]["products"]],
        )
        for one in shop.discounts.values()
    }
    assert terms == {"2": (0.1, CANDLES[:3]), "4": (0.15, CANDLES[:3])}


def test_a_deal_that_no_discount_can_charge_takes_the_place_of_its_discounts(shop, publish, folder):
    publish(shop, "Any 2 Candles")
    for discount in shop.discounts.values():
        discount["status"] = "ACTIVE"
    edit(Review.open(folder).run, ["Any 2 Candles"], {"price": 14})
    publish(shop)
    assert {one["status"] for one in shop.discounts.values()} == {"EXPIRED"}
    extra = Review.open(folder)["Any 2 Candles"].price.surcharges
    wanted = {pair: 14 + sum(extra.get(i, 0) for i in pair) for pair in permutations(CANDLES, 2)}
    assert shop.offers(shop.made()[0]) == wanted


def offer(slots, base, prices, options=()):
    """Each product is in two of each of the `options`."""

    def find(item):
        values = np.ndindex(*[2] * len(options))
        variants = tuple(
            Variant(f"{item}{v}", "", tuple(map(str, v)), prices[item]) for v in values
        )
        return Match(ShopProduct(item, item, variants, options=options), variants)

    products = {item: Product(item, item, price) for item, price in prices.items()}
    price = Price(base=base, suggested=base)
    entry = Entry(id="x", items=filling(slots), layout=slots, product_of=products, price=price)
    return offer_of(entry, find)


@pytest.mark.parametrize(("dearest_cost", "discounts"), [(2.6, 1), (3, 0)])
def test_no_discount_where_three_of_one_product_would_break_the_margin(dearest_cost, discounts):
    deal = offer((Slot(tuple("abcd"), "Jam", pick=3),), 10, dict.fromkeys("abcd", 4))
    catalogue = Catalogue.of(list("abcd"), costs=np.array([1, 1, 1, dearest_cost]))
    assert len(discounts_for(deal, Outgoing([], catalogue), "GBP")[1]) == discounts


def test_any_four_keeps_the_options_that_one_discount_fits():
    prices = dict.fromkeys("abcde", 4) | {"f": 4.2}
    deal = offer((Slot(tuple("fabcde"), "Jam", pick=4),), 14, prices)
    kept, (discount,) = discounts_for(deal, Outgoing([], Catalogue.of([])), "GBP")
    assert ([option.item for option in discount.offer.options], discount.off) == (list("abcde"), 2)
    assert "goes without f" in kept.notes[0]


def test_too_many_mixes_lose_the_least_sold_options():
    slots = tuple(Slot(tuple(f"{kind}{n}" for n in range(20)), kind) for kind in "abc")
    kept, choices = choices_of(offer(slots, 9, {i: 4 for slot in slots for i in slot.items}))
    assert 1800 < len(choices) <= 2048
    assert [part.option.item for part in choices[0].parts] == ["a0", "b0", "c0"]
    assert "a19" in kept.notes[0]


def test_size_and_colour_share_a_menu_when_there_would_be_too_many():
    def menus(items):
        slots = tuple(Slot((item,)) for item in items)
        _, choices = choices_of(offer(slots, 5, dict.fromkeys(items, 4), ("Size", "Colour")))
        return choices[1].values

    assert menus("ab") == (("a", "0, 0"), ("b", "0, 1"))
    with pytest.raises(UnfitError, match="4 things to choose"):
        menus("abcd")


def test_a_job_that_fails_is_reported(shop, publish):
    job = {"status": "COMPLETE", "product": None, "userErrors": [{"message": "Title is too long"}]}
    shop.fault = lambda r: (200, {"data": {"job": job}}, {}) if b"query Job" in r.body else None
    assert "Refused: Title is too long." in publish(shop, "Tea Set")


def test_a_job_that_never_ends_is_given_up(shop, publish, monkeypatch):
    monkeypatch.setattr("goeswith.publish.shopify.api.JOB_SECONDS", 0)
    with pytest.raises(ShopError, match="taking too long"):
        publish(shop, "Tea Set")


def test_a_shop_that_may_sell_no_bundles_is_told_why(shop, publish):
    shop.eligible = False
    assert "sell no bundles (Old checkout)" in publish(shop, "Tea Set")


def test_a_link_to_a_deleted_product_blocks_no_others(shop, publish):
    shop.by_handle("pen")["metafields"][LINKS] = json.dumps(["gid://shopify/Product/0"])
    publish(shop, "Tea Set", links=True)
    assert shop.links("pen") == ["ink"]


def test_an_apps_id_and_secret_buy_a_token(shop, publish, monkeypatch):
    monkeypatch.setenv("GOESWITH_SHOPIFY_TOKEN", "id:wrong")
    with pytest.raises(ShopError, match="id and secret"):
        publish(shop, "Tea Set")
    monkeypatch.setenv("GOESWITH_SHOPIFY_TOKEN", "id:secret")
    publish(shop)
    assert len(shop.made()) == 1


def test_the_token_goes_only_to_shopify():
    with pytest.raises(InputError, match="myshopify"):
        Api(connection.Connection(connection.address("shop.example"), []), "shpat_secret")


def test_a_percentage_off_yen_comes_to_whole_yen():
    deal = offer((Slot(("a",)), Slot(tuple("bc"))), 1, {"a": 255, "b": 184, "c": 184})
    deal = replace(deal, base=None, percent=10, scale=1)
    assert deal.prices(deal.usual) == (395, 439)
