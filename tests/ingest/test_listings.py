"""What is kept of a platform's products export, to write back to it."""

from goeswith.data import Variant
from goeswith.ingest import read
from goeswith.store.shop import shop_from, shop_state

OURS = (
    "Complementary products "
    "(product.metafields.shopify--discovery--product_recommendation.complementary_products)"
)
ANOTHER_APPS = "Complementary products (product.metafields.custom.complementary_products)"
SHOPIFY = f"""
Handle,Title,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Variant SKU,Variant Grams,\
Variant Price,Image Src,{ANOTHER_APPS},{OURS}
tee,Tee,Size,S,Print,None,TEE-S,150,20,a.jpg,mug,cap; sock
tee,,,XL,,Fox,,190,22,b.jpg,,
tee,,,,,,,,,c.jpg,,
cap,Cap,Title,Default Title,,,CAP,80,9,,mug,
mug,Mug,Size,300\u00a0ml,,,MUG,400,8,,,
"""
WOOCOMMERCE = """
ID,Type,SKU,Name,Weight (lbs),Sale price,Regular price,Parent,Attribute 1 name,Attribute 1 value(s)
1,variable,SOCK,Sock,.25,,,,Size,"M, L"
2,variation,SOCK-M,Sock - M,,,9,SOCK,Size,M
3,variation,,Sock - L,0.3,8,9,SOCK,Size,L
"""


def test_shopify_variants_and_links_are_kept_exactly(file):
    shop = read(products=file(SHOPIFY))
    listings = shop.catalogue.listings
    assert (listings["tee"].linked, listings["CAP"].linked) == (("cap", "sock"), ())
    assert (listings["tee"].options, listings["CAP"].options) == (("Size", "Print"), ("Title",))
    assert listings["tee"].variants == (
        Variant("", "TEE-S", ("S", "None"), 20, 150),
        Variant("", "", ("XL", "Fox"), 22, 190),
    )
    assert listings["MUG"].options == ()  # its value was tidied, so it can't be written back
    assert shop_from(shop_state(shop)).catalogue.listings == listings


def test_another_apps_column_says_nothing_of_the_links(file):
    listings = read(products=file(SHOPIFY.replace(OURS, "Note"))).catalogue.listings
    assert {listing.linked for listing in listings.values()} == {None}


def test_woocommerce_variations_have_ids_prices_and_weights(file):
    sock = read(products=file(WOOCOMMERCE)).catalogue.listings["SOCK"]
    assert (sock.options, sock.weight_unit) == (("Size",), "lbs")
    assert sock.variants == (
        Variant("2", "SOCK-M", ("M",), 9, 0.25),
        Variant("3", "", ("L",), 8, 0.3),
    )
