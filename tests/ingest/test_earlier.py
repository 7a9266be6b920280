"""A run keeps whatever it is not given anew, and a product keeps its history under a new id."""

from math import inf

import numpy as np
import polars as pl
import pytest

from goeswith.ingest import read, read_stock
from goeswith.store.shop import shop_from, shop_state
from goeswith.store.state import read_state, write_state
from tests.ingest.test_products import SHOPIFY, SHOPIFY_ORDERS, WOOCOMMERCE
from tests.ingest.views import baskets, by_id, everything

LATER = """
Name,Lineitem name,Lineitem sku,Lineitem price
#7,Teapot - Moss,,31
#7,Hill Tea,,9
#8,Teapot - Slate,101,31
#8,Cosy,MISC,16
"""
NEW_IN_FORMAT_2 = ("filed", "list_prices", "keys", "former")


@pytest.fixture(params=["today", "format 1"])
def stored(request, tmp_path_factory):
    def store(shop):
        folder, state = tmp_path_factory.mktemp("shop"), shop_state(shop)
        for name in NEW_IN_FORMAT_2 if request.param == "format 1" else ():
            del state["catalogue"][name]
        write_state(folder, state)
        return shop_from(read_state(folder))

    return store


def described(shop):
    names = ("titles", "prices", "costs", "stock", "listed", "types", "options", "images")
    facts = [str(by_id(shop, name)) for name in names]
    return facts, shop.catalogue.listings, str(shop.catalogue.variants).count("'")


def test_newer_orders_keep_the_products_file(file, stored):
    earlier = stored(read(file(SHOPIFY_ORDERS), file(SHOPIFY)))
    shop = read(file(LATER), earlier=earlier)
    assert baskets(shop) == [["TEA", "pot"], ["Cosy", "pot"]]
    assert described(shop) == described(earlier)


def test_prices_that_came_from_orders_follow_newer_orders(shop_of, stored):
    earlier = stored(shop_of("order,sku,title,price\n1,A,Jug,5\n1,B,Mug,3\n"))
    shop = shop_of("order,sku,price\n2,A,6\n", earlier=earlier)
    assert (by_id(shop, "prices"), shop.catalogue.titles) == ({"A": 6}, ["Jug"])


def test_a_stock_file_changes_only_the_stock(file, stored):
    earlier = stored(read(file(SHOPIFY_ORDERS), file(SHOPIFY)))
    shop = read(products=file("sku,stock\n100,0\nTeapot - Chalk,7\nTEA,0\n"), earlier=earlier)
    assert by_id(shop, "stock") == {"Cosy": 2, "Mat": 0, "TEA": 0, "pot": 7}
    shop.catalogue.stock[:] = earlier.catalogue.stock
    assert (described(shop), everything(shop)) == (described(earlier), everything(earlier))


def test_a_products_file_rolls_up_the_kept_orders(file, stored):
    shop = read(products=file(SHOPIFY), earlier=stored(read(file(LATER))))
    assert baskets(shop) == [["TEA", "pot"], ["Cosy", "pot"]]
    assert shop.orders.revenue.tolist() == [9, 31, 16, 31]


def test_bundles_and_their_buyers_outlast_the_other_tables(file, stored):
    earlier = read(
        file("order,customer,item\n1,ann,A\n1,ann,B\n1,ann,C\n"),
        bundles=file("bundle,item,intent,order\ntea,A,Tea time,1\ntea,B,,1\n"),
        bundle_orders=file("customer,bundle\nbob,tea\n"),
    )
    for given in (
        {"products": file("item,stock\nA,1\n")},
        {"orders": file("order,item\n5,A\n5,C\n")},
    ):
        shop = read(**given, earlier=stored(earlier))
        assert (shop.bundles, shop.sessions) == (earlier.bundles, earlier.sessions)
        assert shop.bundle_orders.customers.tolist() == [shop.customers.find("bob")]


def test_another_shops_orders_inherit_nothing(file, stored):
    earlier = stored(read(products=file("item,title,cost\n1,Oak Tray,4\n2,Jug,3\n")))
    shop = read(file("order,item,title\n1,1,Bike Pump\n1,9,Bell\n"), earlier=earlier)
    assert shop.catalogue.titles == ["Bike Pump", "Bell"]
    assert np.isnan(shop.catalogue.costs).all()


def jugs(*skus):
    days = pl.date_range(pl.date(2025, 1, 1), pl.date(2025, 1, len(skus)), eager=True)
    return pl.DataFrame({"order": range(len(skus)), "time": days, "sku": skus, "title": "Jug"})


def test_a_sku_that_gives_way_to_another_is_the_same_product():
    ids = read(jugs(*"BBBBAAA")).catalogue.ids
    assert (list(ids), ids.numbers(["B"]).tolist()) == (["A"], [0])
    assert list(read(jugs(*"BABBABA")).catalogue.ids) == ["A", "B"]
    assert list(read(jugs(*"BA")).catalogue.ids) == ["A", "B"]


@pytest.mark.parametrize("table", ["orders", "products"])
def test_former_ids_follow_a_product_from_run_to_run(file, stored, table):
    shop = stored(read(jugs("A"), file("sku,title,cost\nA,Jug,4\n")))
    for sku in "BC":
        shop = read(**{table: jugs(sku)}, earlier=shop)
    assert (baskets(shop), shop.catalogue.former) == ([["C"]], {"A": "C", "B": "C"})
    assert shop.catalogue.restocked({"A": 3}).stock.tolist() == [3]
    assert shop.catalogue.costs.tolist() == [4]


def test_stock_is_read_as_the_platform_means_it(file):
    assert read_stock(file(WOOCOMMERCE)) == {
        **{"SOCK-M": 3, "3": 2, "WAX,60": inf, "MAP": inf, "HAT": 0}
    }
    shopify = read_stock(file(SHOPIFY))
    assert (shopify["TEA"], shopify["100"], shopify["Teapot - Chalk"]) == (inf, 4, 0)
    counted_by_parent = WOOCOMMERCE.replace("Sock,1,1,", "Sock,1,1,8").replace("1,3,", "1,parent,")
    assert read_stock(file(counted_by_parent))["1"] == 8
    assert read_stock(file("sku,In stock\nA,1\nB,12\n")) == {"A": 1, "B": 12}
    assert read_stock(file("x,y\nA,1\n"), columns={"products.item": "x", "products.stock": "y"})


@pytest.mark.parametrize("orders", ["order,item\n1,pot\n", "order,sku,title\n1,pot,Théière\n"])
def test_a_known_id_is_the_same_shop_under_any_title(file, orders):
    earlier = read(products=file("item,title,price\npot,Regency Teapot,10\n"))
    assert by_id(read(file(orders), earlier=earlier), "prices") == {"pot": 10}
