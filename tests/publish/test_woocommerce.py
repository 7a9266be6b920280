import pytest

from goeswith.data import Catalogue, Listing, Variant
from goeswith.export.products import ShopProduct
from goeswith.publish.matching import Matcher


@pytest.fixture
def shop(open_shop):
    return open_shop("woocommerce")


def choices(shop):
    """The only bundle's settings, and the SKUs of its required and its optional products."""
    (bundle,) = shop.made()
    meta = shop.meta(bundle)
    items = [(shop.products[int(i["id"])]["sku"], i) for i in meta["woosb_ids"].values()]
    optional = [sku for sku, item in items if item.get("max") == "1"]
    return meta, [sku for sku, item in items if "optional" not in item], optional


def test_a_draft_has_an_image_a_weight_and_a_fixed_price(shop, publish):
    publish(shop, "Tea Set")
    (bundle,) = shop.made()
    assert (bundle["images"], bundle["weight"]) == ([{"id": 900}], "0.75")
    assert (bundle["regular_price"], bundle["sale_price"]) == ("50.00", "44.99")
    assert shop.meta(bundle)["woosb_disable_auto_price"] == "on"


@pytest.mark.parametrize(
    ("name", "required", "optional", "units", "said"),
    [
        (
            "Cook's Set",
            ["mitt"],
            ["apron-S", "apron-L"],
            2,
            "does not offer Apron in XXL",
        ),
        ("Pot and Tea", ["pot"], ["tea0", "tea1", "tea2"], 2, "goes without Tea 3"),
        ("Any 3 Jams", [], [f"jam{n}" for n in range(6)], 3, "price for taking more"),
    ],
)
def test_a_choice_holds_just_what_the_price_covers(
    shop, publish, name, required, optional, units, said
):
    assert said in publish(shop, name)
    meta, *members = choices(shop)
    assert members == [required, optional]
    assert meta["woosb_limit_whole_min"] == meta["woosb_limit_whole_max"] == str(units)


def test_the_free_plugin_gets_no_variations_since_its_editor_would_drop_them(shop, publish):
    shop.plugin = "woo-product-bundle"
    assert "variations take the plugin's Premium version" in publish(shop, "Cook's Set", "Tea Set")
    assert [bundle["name"] for bundle in shop.made()] == ["Tea Set"]


def test_a_percentage_is_left_to_the_plugin(shop, publish):
    publish(shop, "Any 2 Candles")
    meta, *_ = choices(shop)
    assert (meta["woosb_disable_auto_price"], meta["woosb_discount"]) == ("off", "10")


def test_two_choices_go_on_the_sheet(shop, publish):
    assert "The deal sheet has it" in publish(shop, "Jam and Tea")
    assert shop.writes == []


def test_without_the_plugin_only_links_are_made(shop, publish):
    shop.plugin = ""
    assert "lacks the free plugin" in publish(shop, "Tea Set", links=True)
    assert (shop.made(), shop.links("pen")) == ([], ["ink"])


def test_a_product_is_found_only_where_there_is_no_doubt():
    def product(id_, title, sku="", variants=()):
        own = variants or (Variant(id_, sku),)
        return ShopProduct(id_, title, own, sku, id_, ("Size",) * bool(variants))

    small, large = Variant("6", "TEE-S", ("S",)), Variant("7", "", ("L",))
    products = [
        product("1", "Pot", "POT"),
        product("2", "Jug"),
        product("3", "Twin"),
        product("4", "Twin"),
        product("5", "Tee", variants=(small, large)),
    ]
    titles = {"POT": "Old Pot", "2": "Jug", "3": "Spade", "TEE-S": "Tee - S"}
    titles |= {name: name for name in ("Twin", "Jug", "Tee - L")}
    listings = {"POT": Listing("woocommerce", "2", "POT")}  # its id in a staging shop
    catalogue = Catalogue.of(list(titles), titles=list(titles.values()), listings=listings)
    find = Matcher(products, catalogue, "woocommerce")
    found = {item: [v.handle for v in match.variants] for item in titles if (match := find(item))}
    assert found == {"POT": ["1"], "2": ["2"], "Jug": ["2"], "TEE-S": ["6"], "Tee - L": ["7"]}


@pytest.mark.parametrize(("titles", "found"), [("ABX", True), ("XYZ", False)])
def test_a_retitled_product_is_known_by_its_id_only_in_the_same_shop(titles, found):
    products = [ShopProduct(id_, t, (), handle=id_) for id_, t in zip("123", titles, strict=True)]
    listings = {id_: Listing("woocommerce", id_) for id_ in "123"}
    catalogue = Catalogue.of(list("123"), titles=list("ABC"), listings=listings)
    assert bool(Matcher(products, catalogue, "woocommerce")("3")) == found
