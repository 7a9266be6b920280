from dataclasses import replace

import numpy as np
import pytest

import goeswith
from goeswith.evaluation.bundle_list import judge_list, judged_orders, shuffled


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


def test_the_takeaway_leads_with_its_meal_and_its_papadums(shared):
    shop = goeswith.read(shared / "data/takeaway/orders.csv.gz")
    model = goeswith.Bundler().fit(replace(shop, orders=shop.orders.split(0.8)[0]))
    first = [{slot.label: slot for slot in bundle.slots} for bundle in model.discover()[:5]]
    assert list(first[0]) == ["Curry", "Rice", "Naan"]
    sales = model.signals.orders.counts * model.policy.on_sale
    mains = shop.catalogue.ids.numbers(first[0]["Curry"].items)
    assert sales[mains].sum() > 0.8 * sales[model.signals.types.named("Curry")].sum()
    assert any({"Papadum", "Chutney"} <= slots.keys() for slots in first)


def test_the_online_retail_lists_hold_in_a_validation_split(retail):
    earlier, later = retail.orders.split(0.8)[0].split(0.8)
    model, ids = goeswith.Bundler().fit(replace(retail, orders=earlier)), retail.catalogue.ids
    ten = [[slot.converted(ids.numbers) for slot in b.slots] for b in model.discover(10)]
    by_chance = judge_list(ten, shuffled(judged_orders(later)))
    assert judge_list(ten, later).reach - by_chance.reach >= 0.23
    bundles = model.discover(rules={"shapes": ["fixed"]})
    scores = judge_list([ids.numbers(b.items) for b in bundles], later)
    assert scores.reach >= 0.35
    assert scores.hold >= 0.9
    assert scores.products >= 110
    assert scores.mean_size >= 2.4
    assert not {"DOT", "POST", "23444"} & {item for b in bundles for item in b.items}


def test_online_retail_has_its_christmas_bundles_by_october(retail):
    autumn = retail.orders.take(np.flatnonzero(retail.orders.times < np.datetime64("2011-10-01")))
    bundles = (
        goeswith.Bundler().fit(replace(retail, orders=autumn)).discover(20, {"theme": "Christmas"})
    )
    assert sum(all("CHRISTMAS" in p.title.upper() for p in b.products) for b in bundles) >= 18


def test_shuffled_online_retail_has_next_to_no_bundles(retail):
    assert (
        len(goeswith.Bundler().fit(replace(retail, orders=shuffled(retail.orders))).discover()) <= 2
    )
