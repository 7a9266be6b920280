from dataclasses import replace

import pytest

import goeswith
from goeswith.evaluation.bundle_list import judge_list, shuffled


@pytest.fixture(scope="module")
def retail(shared):
    return goeswith.read(shared / "data/online_retail/online_retail.csv.gz")


def test_the_bakery_pairs_coke_with_sandwich_but_not_bread_with_coffee(shared):
    shop = goeswith.read(shared / "data/bread_basket/BreadBasket_DMS.csv")
    found = [set(bundle.items) for bundle in goeswith.Bundler().fit(shop).discover()]
    assert any({"Coke", "Sandwich"} <= items for items in found)
    assert not any({"Bread", "Coffee"} <= items for items in found)


def test_groceries_pair_flour_with_sugar(shared):
    shop = goeswith.read(shared / "data/groceries/groceries.csv")
    found = [set(bundle.items) for bundle in goeswith.Bundler().fit(shop).discover()]
    assert any({"flour", "sugar"} <= items for items in found)


def test_the_online_retail_list_holds_in_a_validation_split(retail, minilm):
    earlier, later = retail.orders.split(0.8)[0].split(0.8)
    bundles = goeswith.Bundler(encoder=minilm).fit(replace(retail, orders=earlier)).discover()
    scores = judge_list([retail.catalogue.ids.numbers(b.items) for b in bundles], later)
    assert scores.reach >= 0.35
    assert scores.hold >= 0.9
    assert scores.products >= 110
    assert scores.mean_size >= 2.5
    assert sum(bundle.kind == "complement" for bundle in bundles) >= 15
    assert not {"DOT", "POST", "23444"} & {item for b in bundles for item in b.items}


def test_shuffled_online_retail_has_next_to_no_bundles(retail):
    assert (
        len(goeswith.Bundler().fit(replace(retail, orders=shuffled(retail.orders))).discover()) <= 2
    )
