"""Products files, and the bundles that a shop supplies."""

from dataclasses import astuple

import numpy as np
import polars as pl
import pytest

from goeswith.data import InputError, Session
from goeswith.ingest import read
from tests.ingest.views import baskets, by_id

SHOPIFY = """
Handle,Title,Type,Option1 Value,Variant SKU,Variant Inventory Tracker,Variant Inventory Qty,\
Variant Price,Cost per item,Image Src,Gift Card,Status
pot,Teapot,Teaware,Moss,'100,shopify,4,38.00,17.20,pot-1.jpg,false,active
pot,,,Chalk,,shopify,-1,42.00,18.00,pot-2.jpg,,
pot,,,,,,,,,pot-3.jpg,,
tea,Hill Tea,Tea,Default Title,TEA,,0,9.50,,,false,active
cosy,Cosy,Linen,Default Title,MISC,shopify,2,16.00,,,false,active
mat,Mat,Linen,Default Title,MISC,shopify,0,5.00,,,false,draft
treat,A Treat,,Default Title,TREAT,,,25.00,,,true,active
"""
SHOPIFY_ORDERS = """
Name,Currency,Lineitem name,Lineitem sku,Lineitem price
#1,GBP,Teapot - Moss,100,30
#1,,Teapot - Chalk,,42
#1,,Cosy,MISC,16
#1,,A Treat,TREAT,25
"""
WOOCOMMERCE = """
ID,Type,SKU,Name,Published,In stock?,Stock,Sale price,Regular price,Categories,\
Images,Parent,Cross-sells
1,variable,,Sock,1,1,,,,"Wear > Feet, Sale","a.jpg, b.jpg",,"WAX\\,60, id:9"
2,variation,SOCK-M,Sock - M,1,1,3,,9,,,id:1,
3,variation,,Sock - L,1,1,2,8,9,,,id:1,
4,simple,"WAX,60",Wax,1,1,,,6.5,Care,,,
5,simple,MAP,Map,-1,1,,,4,,,,
6,simple,HAT,Hat,1,0,,,4,,,,
"""


def test_shopify_variants_roll_up_to_their_handle(file):
    shop = read(file(SHOPIFY_ORDERS), file(SHOPIFY))
    catalogue = shop.catalogue
    assert baskets(shop) == [["Cosy", "pot"]]
    assert shop.orders.revenue.tolist() == [16, 72]
    assert by_id(shop, "titles") == {
        "Cosy": "Cosy",
        "Mat": "Mat",
        "TEA": "Hill Tea",
        "pot": "Teapot",
    }
    assert catalogue.variants == {"pot": ("100", "Teapot - Chalk")}
    np.testing.assert_equal(catalogue.stock, [2, 0, np.inf, 4])
    assert catalogue.listed.tolist() == [True, False, True, True]
    assert (catalogue.prices[3], catalogue.costs[3]) == (42, 18)
    assert (catalogue.images[3], catalogue.categories[3]) == ("pot-1.jpg", "Teaware")
    assert astuple(catalogue.listings["pot"])[:5] == ("shopify", "pot", "", "Teapot", None)
    assert astuple(catalogue.listings["TEA"])[:4] == ("shopify", "tea", "TEA", "Hill Tea")
    assert catalogue.currency == "GBP"


def test_an_order_file_alone_has_no_roll_up(file):
    assert {"100", "Teapot - Chalk"} <= set(read(file(SHOPIFY_ORDERS)).catalogue.ids)


def test_the_current_shopify_template_reads_the_same(file):
    renamed = SHOPIFY.replace("Handle", "URL handle").replace("Inventory Qty", "Inventory quantity")
    old, new = (read(products=file(text)) for text in (SHOPIFY, renamed.replace("Variant ", "")))
    assert new.catalogue.listings == old.catalogue.listings
    np.testing.assert_equal(by_id(new, "stock"), by_id(old, "stock"))


def test_woocommerce_variations_roll_up_to_their_parent(file):
    shop = read(file("order_id,product_id,sku\n1,2,SOCK-M\n2,3,\n2,4,\n"), file(WOOCOMMERCE))
    catalogue = shop.catalogue
    assert baskets(shop) == [["1"], ["1", "WAX,60"]]
    assert by_id(shop, "listed") == {"1": True, "HAT": True, "MAP": False, "WAX,60": True}
    np.testing.assert_equal(catalogue.stock, [5, 0, np.inf, np.inf])
    assert (catalogue.prices[0], catalogue.categories[0]) == (9, "Wear > Feet")
    assert catalogue.images[0] == "a.jpg"
    sock = "woocommerce", "1", "", "Sock", ("WAX,60", "id:9")
    assert astuple(catalogue.listings["1"])[:5] == sock
    assert catalogue.listings["WAX,60"].linked == ()


def test_a_plain_parent_needs_no_row_of_its_own(file):
    products = file("item,title,parent\nS,Deck Tee - S,TEE\nM,Deck Tee - M,TEE\nCAP,Cap,CAP\n")
    shop = read(file("order,item\n1,S\n1,M\n2,NEW\n"), products)
    assert by_id(shop, "titles") == {"CAP": "Cap", "NEW": "", "TEE": "Deck Tee"}
    assert baskets(shop) == [["TEE"], ["NEW"]]
    assert "lacks: 1, as NEW" in shop.reading.notes[0]


def test_chains_and_loops_of_parents_end_in_one_product(file):
    shop = read(products=file("item,parent\nA,B\nB,C\nC,\nX,Y\nY,X\n"))
    assert shop.catalogue.variants == {"C": ("A", "B"), "X": ("Y",)}


def test_titles_from_the_products_file_show_up_fees(file):
    products = file("product_id,product_name\n1,Jam\n2,Delivery charge\n3,Gift card\n")
    assert list(read(file("order,item\n1,1\n1,2\n"), products).catalogue.ids) == ["1"]


def test_a_catalogue_alone_is_a_shop_without_orders(file):
    shop = read(products=file("Nr;Titel;EK\n1;Krug;2,50\n"), columns={"products.item": "Nr"})
    assert (len(shop.orders), by_id(shop, "costs")) == (0, {"1": 2.5})


def test_bundles_their_sessions_and_their_buyers():
    orders = pl.DataFrame({"order": [1, 1, 1, 2], "item": list("ABCA"), "customer": list("xxxy")})
    bundles = pl.DataFrame(
        {
            "bundle": ["tea", "tea", "new", "new"],
            "item": list("BAAZ"),
            "intent": ["tea time", None, None, None],
            "order": [1, 1, None, None],
        }
    )
    bought = pl.DataFrame({"customer": ["w", "y"], "bundle": ["new", "tea"]})
    shop = read(orders, bundles=bundles, bundle_orders=bought)
    described = [(bundle.id, bundle.items, bundle.intent) for bundle in shop.bundles]
    assert described == [("tea", ("B", "A"), "tea time"), ("new", ("A", "Z"), "")]
    assert list(shop.catalogue.ids) == list("ABCZ")
    assert shop.sessions == [Session((0, 1, 2), (0,))]
    assert shop.bundle_orders.customers.tolist() == [shop.customers.find("w"), 1]
    assert shop.bundle_orders.bundles.tolist() == [1, 0]
    assert shop.bundle_orders.bundles.flags.owndata  # SciPy cannot index with a view of polars
    with pytest.raises(InputError, match="'old'"):
        read(orders, bundles=bundles, bundle_orders=bought.with_columns(bundle=pl.lit("old")))


def test_a_studys_sessions_are_not_mixed_up_with_the_shops_orders(file):
    study = file("bundle ID,item ID\n0,A\n0,B\n", "study/bundle_item.csv").parent
    file("session ID,bundle ID\n1,0\n", "study/session_bundle.csv")
    file("session ID,item ID\n1,A\n1,B\n1,C\n2,C\n2,D\n", "study/session_item.csv")
    shop = read(file("order,item\n1,D\n2,A\n2,B\n2,C\n"), bundles=study)
    assert shop.sessions == [Session((0, 1, 2), (0,)), Session((2, 3), ())]
    assert baskets(shop) == [["D"], ["A", "B", "C"]]
    assert read(bundles=study).sessions == shop.sessions


def test_something_must_be_given():
    with pytest.raises(InputError, match="nothing to read"):
        read()


def test_what_shopify_says_a_product_is(file):
    catalogue = read(
        products=file("""
        Handle,Title,Body (HTML),Vendor,Product Category,Type,Tags,Option1 Name,Option1 Value
        pot,Teapot,<p>Holds <b>six</b> &amp; pours,Kiln,Home > Tea,Teapots,"clay, gift",Glaze,Moss
        pot,,,,,,,,Chalk
        tea,Hill Tea,,,Uncategorized,Tea,,Title,Default Title
        """)
    ).catalogue
    assert catalogue.types == ["Tea", "Teapots"]
    assert catalogue.categories == ["Tea", "Home > Tea"]
    assert catalogue.vendors == ["", "Kiln"]
    assert catalogue.tags == [(), ["clay", "gift"]]
    assert catalogue.options == [{}, {"Glaze": ["Moss", "Chalk"]}]
    assert catalogue.descriptions == ["", "Holds six & pours"]


def test_how_a_product_is_sold_is_not_its_type(file):
    assert not any(read(products=file(WOOCOMMERCE)).catalogue.types)
    assert read(file("order,sku,product_type\n1,A,configurable\n")).catalogue.types == [""]
    assert read(file("order,sku,type\n1,A,Sale\n")).catalogue.types == [""]


def test_orders_give_types_paths_units_and_places(shop_of):
    shop = shop_of("""
        order,sku,qty,type,department,category,source,store
        1,A,2,Rice,Food,Sides,web,
        1,A,1,Rice,Food,Sides,,
        2,B,4,Lager,Drink,Drink,pos,North
        3,A,1,Rice,Food,Sides,pos,South
        4,A,1,Rice,Food,Sides,web,
        """)
    assert shop.catalogue.types == ["Rice", "Lager"]
    assert shop.catalogue.categories == ["Food > Sides", "Drink"]
    later = shop.orders.take(np.array([3, 2, 1, 0]))
    assert (later.quantities.tolist(), later.places.tolist()) == ([1, 1, 4, 3], [2, 1, 0, 2])


def test_a_sale_price_holds_only_between_its_dates(file):
    catalogue = read(
        products=file("""
        ID,Type,Name,Regular price,Sale price,Date sale price starts,Date sale price ends
        1,simple,Now &amp; Then,9,5,2020-01-01 0:00:00,2199-01-01
        2,simple,Later,9,5,2199-01-01,
        3,simple,Over,9,5,,2020-01-01
        """)
    ).catalogue
    assert (catalogue.prices.tolist(), catalogue.titles[0]) == ([5, 9, 9], "Now & Then")


@pytest.mark.parametrize("with_products", [True, False])
def test_one_products_id_may_be_anothers_sku(file, with_products):
    products = file("ID,Type,SKU,Name,Regular price\n101,simple,,Jug,4\n7,simple,101,Mug,3\n")
    orders = file("order,product_id,sku,title\n1,101,,Jug\n1,7,101,Mug\n")
    shop = read(orders, products if with_products else None)
    assert (baskets(shop), shop.catalogue.titles) == ([["101", "id:101"]], ["Mug", "Jug"])


def test_the_key_of_a_products_file_is_the_column_that_the_orders_use(file):
    orders = file("order,item\n" + "".join(f"{n // 2},K{n}\n" for n in range(6)))
    rows = "".join(f"{n},K{n},Jug {n}\n" for n in range(6))
    assert by_id(read(orders, file(f"id,avain,name\n{rows}")), "titles")["K2"] == "Jug 2"
    unknown = read(orders, file(f"rivi,avain,nimi\n{rows}"))
    assert by_id(unknown, "titles")["K2"] == "Jug 2"
    with pytest.raises(InputError, match=r"No product in .* is in the orders"):
        read(orders, file(f"id,avain,name\n{rows.replace('K', 'Z')}"))


def test_a_product_has_the_price_of_its_best_selling_variant(file):
    products = file("item,parent,price\nS,TEE,10\nM,TEE,12\nL,TEE,15\n")
    assert read(file("order,item\n1,L\n2,L\n3,S\n"), products).catalogue.prices.tolist() == [15]
    assert read(products=products).catalogue.prices.tolist() == [12]


def test_orders_are_refused_as_a_products_file(file):
    with pytest.raises(InputError, match="holds orders"):
        read(products=file("order,item,price\n1,A,4\n1,B,5\n2,A,4\n"))
    sorted_by_hand = file("order,item,price\n1,A,4\n1,B,5\n2,C,4\n")
    assert list(read(products=sorted_by_hand).catalogue.ids) == ["A", "B", "C"]
