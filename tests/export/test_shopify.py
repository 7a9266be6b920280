import re
from dataclasses import replace

import pytest

from goeswith.data import InputError, Listing, Variant
from goeswith.export.shopify import COMPLEMENTARY


def listing(handle, title=None, linked=(), sku=""):
    plain = ("Title",), (Variant(values=("Default Title",)),)
    return Listing("shopify", handle, sku, title or handle.title(), linked, *plain)


def links(rows):
    return {row["Handle"]: row[COMPLEMENTARY] for row in rows if row["Title"]}


def test_a_bundle_becomes_an_unpublished_draft_at_its_price(entry, exported):
    (row,), notes = exported("shopify", [entry("a", "b", name="Crème Brûlée Cook's Set")])
    assert "not real bundles" in notes
    assert (row["Status"], row["Published"]) == ("draft", "false")
    assert (row["Variant Price"], row["Variant Compare At Price"]) == ("26.99", "30.00")
    assert (row["Option1 Name"], row["Option1 Value"]) == ("Title", "Default Title")
    assert row["Handle"].startswith("creme-brulee-cooks-set-")


def test_handles_and_skus_differ_whatever_the_names(entry, exported):
    bundles = [entry("a", "b"), entry("a", "c"), entry("b", "c", name="茶器")]
    rows, _ = exported("shopify", bundles, tea=listing("tea-set"))
    assert len({row["Handle"] for row in rows} | {"tea-set"}) == 4
    assert len({row["Variant SKU"] for row in rows}) == 3
    assert all(re.fullmatch("[a-z0-9]+(-[a-z0-9]+)*", row["Handle"]) for row in rows)


@pytest.mark.parametrize("kept", ["handle", "sku"])
def test_a_bundle_imported_earlier_is_not_made_a_draft_again(entry, exported, kept):
    (first,), _ = exported("shopify", [entry("a", "b")])
    live = listing(first["Handle"]) if kept == "handle" else listing("x", sku=first["Variant SKU"])
    bundles = [entry("a", "b", name="Renamed"), entry("c", "d", name="Other")]
    rows, notes = exported("shopify", bundles, live=live)
    assert [row["Title"] for row in rows] == ["Other"]
    assert "'Renamed' is left out" in notes
    with pytest.raises(InputError, match="already a product"):
        exported("shopify", bundles[:1], live=live)


def test_a_missing_price_is_pointed_out(entry, exported):
    (row,), notes = exported("shopify", [entry("a", "b", price=None)])
    assert row["Variant Price"] == ""
    assert "has no price" in notes


def test_the_shops_text_stays_text(entry, exported):
    bundle = entry("a", "b", name="=1+1", titles=["<script>x</script>", "A & B"], intent="<b>")
    (row,), _ = exported("shopify", [bundle])
    assert row["Title"] == "'=1+1"
    assert set(re.findall(r"<(\w+)", row["Body (HTML)"])) == {"p", "ul", "li", "strong"}
    assert "A &amp; B" in row["Body (HTML)"]


def test_links_follow_the_present_ones_and_touch_no_other_column(entry, exported):
    shop = {"a": listing("pot", "POT, large", ("cosy", "jug")), "b": listing("jug")}
    bundles = [entry("a", "b"), entry("a", "c")]
    rows, _ = exported("shopify-complementary", bundles, **shop, c=listing("cup"))
    assert links(rows) == {"pot": "cosy; jug; cup", "jug": "pot", "cup": "pot"}
    assert [name for name in rows[0] if "Option" not in name] == ["Handle", "Title", COMPLEMENTARY]
    assert list(rows[0].values())[1:4] == ["POT, large", "Title", "Default Title"]


def test_links_write_every_variant_back_as_it_is(entry, exported):
    variants = tuple(Variant(values=(size, "Red")) for size in "SL")
    tee = replace(listing("tee"), options=("Size", "Colour"), variants=variants)
    odd = replace(listing("odd"), variants=(Variant(values=("=1",)),))
    rows, notes = exported("shopify-complementary", [entry("a", "b")], a=tee, b=odd)
    assert [list(row.values()) for row in rows] == [
        ["tee", "Tee", "Size", "S", "Colour", "Red", "", "", "odd"],
        ["tee", "", "", "L", "", "Red", "", "", ""],
    ]
    assert "odd is left out" in notes


@pytest.mark.parametrize(
    ("unknown", "said"), [({"linked": None}, "wipe"), ({"options": ()}, "options")]
)
def test_what_is_not_known_is_never_overwritten(entry, exported, unknown, said):
    shop = {item: replace(listing(item), **unknown) for item in "ab"}
    with pytest.raises(InputError, match=said):
        exported("shopify-complementary", [entry("a", "b")], **shop)


def test_a_deal_is_never_written_as_one_of_its_fillings(entry, deal, exported):
    rows, notes = exported("shopify", [deal, entry("a", "b")])
    assert [row["Title"] for row in rows] == ["Tea Set"]
    assert "can't give shoppers a choice" in notes


def test_a_full_list_loses_nothing(entry, exported):
    full = listing("pot", linked=tuple("0123456789"))
    rows, _ = exported("shopify-complementary", [entry("a", "b")], a=full, b=listing("jug"))
    assert links(rows) == {"jug": "pot"}


def test_a_product_that_the_import_would_retitle_or_publish_gets_no_row(entry, exported):
    shop = {"a": listing("pot"), "b": listing("jug", "+Jug"), "c": listing("draft")}
    bundle = entry("a", "b", "c", causes={"c": "stopped selling"})
    rows, notes = exported("shopify-complementary", [bundle], **shop)
    assert links(rows) == {"pot": "jug"}
    assert "jug is left out" in notes


def test_links_need_the_products_file(entry, exported):
    with pytest.raises(InputError, match="products export"):
        exported("shopify-complementary", [entry("a", "b")])


@pytest.mark.parametrize("to", ["shopify", "woocommerce"])
def test_a_bundle_that_cannot_be_sold_is_left_out(entry, exported, to):
    sold_out = entry("a", "b", name="Gone", causes={"b": "sold out"})
    rows, notes = exported(to, [sold_out, entry("c", "d")])
    assert (len(rows), "'Gone' is left out, as it holds b (sold out)" in notes) == (1, True)
    with pytest.raises(InputError, match="sold out"):
        exported(to, [sold_out])
