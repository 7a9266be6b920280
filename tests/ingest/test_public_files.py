import json

import pytest

from goeswith.data import InputError
from goeswith.ingest import read
from tests.ingest.views import baskets, by_id, dropped


def test_every_export_case_gives_its_baskets_or_its_error(shared):
    cases = list((shared / "inputs").glob("*cases/*.expected.json"))
    assert len(cases) > 40
    for case in cases:
        expected = json.loads(case.read_text())
        [path] = set(case.parent.glob(case.name.replace("expected.json", "*"))) - {case}
        if "titles" in expected:
            shop = read(path, case.parent / expected["products"])
            assert by_id(shop, "titles") == expected["titles"], path.name
        elif "baskets" in expected:
            assert sorted(baskets(read(path))) == sorted(expected["baskets"]), path.name
        else:
            with pytest.raises(InputError, match="(?i)" + "|".join(expected["error_mentions"])):
                read(path)


def test_online_retail(shared):
    shop = read(shared / "data/online_retail/online_retail.csv.gz")
    ids, titles = shop.catalogue.ids, by_id(shop, "titles")
    assert shop.reading.rows_read == 541_909
    fees = ["POST", "DOT", "C2", "M", "D", "S", "B", "AMAZONFEE", "CRUK", "23444", "gift_0001_20"]
    assert [code for code in [*fees, "85123a"] if code in ids] == []
    assert titles["23099"] == "FRENCH CARRIAGE LANTERN"
    assert titles["85123A"] == "WHITE HANGING HEART T-LIGHT HOLDER"
    assert by_id(shop, "prices")["85123A"] == 2.95
    assert not {"", "check", "damaged", "found"} & set(titles.values())
    assert "add-ons and services" not in dropped(shop)
    assert "581483" not in shop.orders.ids  # cancelled by C581484


def test_the_bakery(shared):
    shop = read(shared / "data/bread_basket")
    assert dropped(shop)["placeholders"] == 786
    assert by_id(shop, "titles")["Coffee"] == "Coffee"
    assert str(shop.orders.times[0]) == "2016-10-30T09:58:11"


def test_slicing_a_loaf_is_no_product_but_rice_and_chutney_are(shared):
    bakery = read(shared / "data/french_bakery")
    [slicing] = (one for one in bakery.reading.dropped if one.reason == "add-ons and services")
    assert slicing.examples == ("COUPE",)
    assert {"Plain Rice", "Mango Chutney"} < set(read(shared / "data/takeaway").catalogue.ids)


@pytest.mark.parametrize(
    "name", ["addons", "protection", "samples", "gift_with", "currency2", "newids_late"]
)
def test_an_artefact_leaves_the_shop_as_it_was(shared, name):
    shop, control = (read(shared / f"inputs/artefacts/{one}.csv.gz") for one in (name, "base"))
    prices = [
        dict(zip(s.catalogue.titles, s.catalogue.prices, strict=True)) for s in (shop, control)
    ]
    assert prices[0] == prices[1]


def test_groceries(shared):
    shop = read(shared / "data/groceries/groceries.csv")
    assert (len(shop.orders), len(shop.catalogue), shop.orders.baskets.nnz) == (9835, 169, 43367)
    assert by_id(shop, "titles")["cream cheese"] == "cream cheese"
