import pytest

from goeswith.data import InputError, Listing

CROSS_SELLS = "woocommerce-cross-sells"


def listing(id_, sku="", linked=()):
    return Listing("woocommerce", id_, sku, "", linked)


def test_a_bundle_becomes_a_draft_grouped_product(entry, exported):
    shop = {"a": listing("1", "POT,L"), "b": listing("2")}
    (row,), notes = exported("woocommerce", [entry("a", "b", "JUG")], **shop)
    assert (row["Type"], row["Published"]) == ("grouped", "-1")
    assert row["Grouped products"] == "POT\\,L, id:2, JUG"
    assert "ID" not in row
    assert "takes for SKUs" in notes


def test_tags_and_shortcodes_stay_text(entry, exported):
    bundle = entry("a", "b", name="Salt & <i>Pepper", titles=["[gallery]", "<img src=x>"])
    (row,), _ = exported("woocommerce", [bundle])
    assert row["Name"] == "Salt & &lt;i&gt;Pepper"
    assert "[" not in row["Description"]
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
    with pytest.raises(InputError, match="add no link"):
        exported(CROSS_SELLS, [entry("a", "b")], **shop)
