import json
from dataclasses import replace

import pytest

from goeswith.data import InputError, Listing, Slot, Variant

CROSS_SELLS = "woocommerce-cross-sells"


def listing(id_, sku="", linked=()):
    return Listing("woocommerce", id_, sku, "", linked)


def test_a_bundle_becomes_a_draft_at_its_price_for_the_free_plugin(entry, exported):
    bundle = entry("34", "POT", layout=(Slot(("34",), quantity=2), Slot(("POT",))))
    (row,), notes = exported(
        "woocommerce", [bundle], **{"34": listing("34"), "POT": listing("1", "POT")}
    )
    assert (row["Type"], row["Published"]) == ("woosb", "-1")
    assert (row["Regular price"], row["Sale price"]) == ("45.00", "26.99")
    assert row["Meta: woosb_disable_auto_price"] == "on"
    assert list(json.loads(row["Meta: woosb_ids"]).values()) == [
        {"id": "34", "sku": "", "qty": "2"},
        {"id": "1", "sku": "POT", "qty": "1"},
    ]
    assert "coupon" not in notes


def test_without_a_products_file_only_skus_will_do(entry, exported):
    bundles = [entry("sugar", "A/1"), entry("34", "35", name="Bare")]
    (row,), notes = exported("woocommerce", bundles)
    assert json.loads(row["Meta: woosb_ids"]) == "sku-SUGAR/p1/1,sku-A%2F1/p2/1"
    assert "'Bare' is left out: no SKU or ID is known" in notes


def test_a_bundle_with_no_price_is_left_out(entry, exported):
    with pytest.raises(InputError, match="has no price"):
        exported("woocommerce", [entry("a", "b", price=None)])


def test_a_deal_has_only_the_options_that_its_price_covers(deal, exported):
    shop = {item: listing(str(n), item) for n, item in enumerate(deal.options, 1)}
    (row,), notes = exported("woocommerce", [deal], **shop)
    members = json.loads(row["Meta: woosb_ids"]).values()
    assert [(one["sku"], one.get("max")) for one in members] == [
        ("pot", None),
        ("green", "1"),
        ("black", "1"),
    ]
    assert "goes without gone (sold out)" in notes
    assert "rare" not in row["Description"]


def test_variations_go_only_in_the_file_for_the_paid_plugin(entry, exported):
    sizes = tuple(Variant(id_, "", (id_,), 15) for id_ in "34")
    shop = {"a": listing("1"), "b": replace(listing("2"), options=("Size",), variants=sizes)}
    with pytest.raises(InputError, match="Premium"):
        exported("woocommerce", [entry("a", "b")], **shop)
    (row,), _ = exported("woocommerce-premium", [entry("a", "b")], **shop)
    assert [one["id"] for one in json.loads(row["Meta: woosb_ids"]).values()] == ["1", "2"]


def test_the_extension_gets_ids_and_the_variations_at_the_price(entry, exported):
    sizes = tuple(Variant(str(n), "", (str(n),), price) for n, price in [(3, 15), (4, 15), (5, 19)])
    tee = replace(listing("2"), options=("Size",), variants=sizes)
    (row,), _ = exported("woocommerce-extension", [entry("a", "b")], a=listing("1"), b=tee)
    cap, tee = json.loads(row["Bundled Items (JSON-encoded)"])
    assert (row["Type"], row["Sale price"], cap["product_id"]) == ("bundle", "26.99", "id:1")
    assert (tee["priced_individually"], tee["allowed_variations"]) == ("no", [3, 4])


@pytest.mark.parametrize("name", ["Salt & <i>Pepper", "Salt &amp; <i>Pepper"])
def test_tags_and_shortcodes_stay_text_and_are_escaped_once(entry, exported, name):
    bundle = entry("a", "b", name=name, titles=["[gallery] A & B", "<img src=x>"])
    (row,), _ = exported("woocommerce", [bundle])
    assert row["Name"] == "Salt &amp; &lt;i&gt;Pepper"
    assert "&#91;gallery] A &amp; B" in row["Description"]
    assert "<img" not in row["Description"]


def test_cross_sells_follow_the_present_ones_and_touch_no_other_column(entry, exported):
    shop = {
        "a": listing("1", "POT", ("COSY", "id:2")),
        "b": listing("2", "JUG", ("POT", "id:3")),
        "c": listing("3"),
    }
    rows, _ = exported(CROSS_SELLS, [entry("a", "b", "c")], **shop)
    assert rows == [
        {"ID": "1", "Cross-sells": "COSY, id:2, id:3"},
        {"ID": "3", "Cross-sells": "POT, JUG"},
    ]


def test_without_ids_products_are_matched_by_sku(entry, exported):
    rows, _ = exported(CROSS_SELLS, [entry("a", "b")], a=listing("", "A"), b=listing("", "B"))
    assert rows == [{"SKU": "A", "Cross-sells": "B"}, {"SKU": "B", "Cross-sells": "A"}]


def test_unknown_cross_sells_are_never_overwritten(entry, exported):
    with pytest.raises(InputError, match="no Cross-sells column"):
        exported(CROSS_SELLS, [entry("a", "b")], a=listing("1", "A", None), b=listing("2", "B"))


def test_nothing_new_to_link_is_said(entry, exported):
    shop = {"a": listing("1", "A", ("B",)), "b": listing("2", "B", ("A",))}
    with pytest.raises(InputError, match="no link to add"):
        exported(CROSS_SELLS, [entry("a", "b")], **shop)
