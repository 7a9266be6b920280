from dataclasses import replace
from datetime import date

import numpy as np
import polars as pl
import pytest

from goeswith import read, store
from goeswith.data import Slot, as_slots
from goeswith.data.offers import Offer

SKU = "BUNDLE-B0123456789"
TITLES = {"POT-1": "Teapot", "JUG-1": "Milk Jug", "JUG-2": "Cream Jug", "MUG-1": "Mug"}
PRICES = {"POT-1": 30.0, "JUG-1": 10.0, "JUG-2": 10.0, "MUG-1": 5.0}
TEA = Offer(
    bundle="tea",
    sku=SKU,
    name="Tea Time",
    slots=as_slots(["POT-1", "JUG-1"]),
    titles={item: TITLES[item] for item in ("POT-1", "JUG-1")},
    prices=PRICES,
    since=date(2025, 3, 1),
    charge=lambda items: 36,
)
DEAL = replace(TEA, slots=[Slot(("POT-1",)), Slot(("JUG-1", "JUG-2"), "Jug")], titles=TITLES)
BUNDLE, SPLIT = (SKU, 1, 36), [("POT-1", 1, 27), ("JUG-1", 1, 9)]
FREE = [("POT-1", 1, 0), ("JUG-1", 1, 0)]


def export(lines, times=20, loose=PRICES):
    """Each product alone in February, then so many orders of these lines in March."""
    baskets = [("02", [(item, 1, price)]) for item, price in loose.items()] * 3
    rows = [
        (
            f"{number:04}",
            f"2025-{month}-10",
            sku,
            *(title or [TITLES.get(sku, "Set")]),
            units,
            price,
        )
        for number, (month, basket) in enumerate(baskets + [("03", lines)] * times, 1)
        for sku, units, price, *title in basket
    ]
    return pl.DataFrame(rows, ["order", "date", "sku", "title", "quantity", "price"], orient="row")


def last_order(shop):
    """Units and revenue, by product."""
    order = shop.orders.take(np.array([len(shop.orders) - 1]))
    ids = shop.catalogue.ids.texts(order.baskets.indices)
    return {
        i: (n, round(r, 2))
        for i, n, r in zip(ids, order.quantities.tolist(), order.revenue.tolist(), strict=True)
    }


def prices(shop):
    return dict(zip(shop.catalogue.ids, shop.catalogue.prices.tolist(), strict=True))


@pytest.mark.parametrize(
    "lines",
    [
        [BUNDLE],
        [BUNDLE, *FREE],
        [BUNDLE, *SPLIT],
        [(SKU, 1, 0), *SPLIT],
        [(f"{SKU.lower()}-red", 1, 36)],
        [(None, 1, 36, "TEA TIME"), *FREE],
        [(None, 1, 36, "Tea Time - Red / Large")],
        [("OWN-7", 1, 36, "Tea Time")],
        [(SKU, 1, 36, "Gift card and shipping")],
    ],
)
def test_a_bundle_counts_once_for_itself_and_its_parts_however_it_is_written(lines):
    shop = read(export(lines), offers=[TEA])
    assert last_order(shop) == {"POT-1": (1, 27), "JUG-1": (1, 9)}
    assert [sale[1:] for sale in shop.bundle_sales] == [("tea", 1, 36, 40)] * 20
    assert prices(shop) == PRICES


def test_parts_that_share_the_price_alone_keep_their_regular_prices():
    assert prices(read(export(SPLIT)))["POT-1"] == 27
    shop = read(export(SPLIT), offers=[TEA])
    assert (prices(shop), last_order(shop)) == (PRICES, {"POT-1": (1, 27), "JUG-1": (1, 9)})


@pytest.mark.parametrize("parts", [[], [("POT-1", 2, 0), ("JUG-1", 2, 0)]])
def test_a_part_bought_beside_the_bundle_is_added(parts):
    shop = read(export([(SKU, 2, 36), *parts, ("JUG-1", 1, 10)]), offers=[TEA])
    assert last_order(shop) == {"POT-1": (2, 54), "JUG-1": (3, 28)}


def test_a_deal_holds_what_was_chosen_and_no_guess():
    chosen = read(export([BUNDLE, ("POT-1", 1, 0), ("JUG-2", 1, 0)]), offers=[DEAL])
    assert last_order(chosen) == {"POT-1": (1, 27), "JUG-2": (1, 9)}
    assert set(last_order(read(export([BUNDLE]), offers=[DEAL]))) == {"POT-1"}


def test_the_parts_tell_which_version_of_an_edited_bundle_was_sold():
    edited = replace(TEA, slots=as_slots(["POT-1", "MUG-1"]), titles=TITLES)
    shop = read(export([BUNDLE, ("POT-1", 1, 0), ("MUG-1", 1, 0)]), offers=[TEA, edited])
    assert set(last_order(shop)) == {"POT-1", "MUG-1"}


def test_a_part_whose_sku_changed_is_still_one_product():
    renamed = {"POT-1": 30.0, "MUG-1": 5.0}
    shop = read(export([BUNDLE, FREE[0], ("J-9", 1, 0, "Milk Jug")], loose=renamed), offers=[TEA])
    assert last_order(shop) == {"POT-1": (1, 27), "J-9": (1, 9)}


def test_a_part_that_sold_only_in_the_bundle_keeps_its_title_and_price():
    shop = read(export([BUNDLE], loose={"MUG-1": 5.0}), offers=[TEA])
    assert prices(shop) == {"MUG-1": 5, "POT-1": 30, "JUG-1": 10}
    assert "Teapot" in shop.catalogue.titles


def test_a_returned_bundle_takes_its_parts_with_it():
    shop = read(export([BUNDLE, *FREE, (SKU, -1, 36), ("MUG-1", 1, 5)]), offers=[TEA])
    assert (last_order(shop), list(shop.bundle_sales)) == ({"MUG-1": (1, 5)}, [])


@pytest.mark.parametrize("offers", [[TEA], []])
def test_a_bundle_in_the_products_file_is_not_on_offer_as_a_product(offers):
    products = pl.DataFrame({"sku": [*TITLES, SKU], "title": [*TITLES.values(), "Tea Time"]})
    catalogue = read(export([BUNDLE]), products, offers=offers).catalogue
    assert set(catalogue.ids.texts(np.flatnonzero(catalogue.available))) == set(TITLES)


def test_its_sales_are_stored_and_outlast_a_run_without_orders():
    first = read(export([BUNDLE, *FREE]), offers=[TEA])
    saved = store.shop_from(store.shop_state(first))
    stock = pl.DataFrame({"sku": ["MUG-1"], "stock": [3]})
    shop = read(products=stock, earlier=saved, offers=[TEA])
    assert list(shop.bundle_sales) == list(first.bundle_sales)
    assert (last_order(shop), prices(shop)) == (last_order(first), PRICES)


def test_a_bundle_that_was_taken_for_a_product_is_read_again_once_it_is_known():
    shop = read(earlier=read(export([(None, 1, 36, "Tea Time")])), offers=[TEA])
    assert (len(list(shop.bundle_sales)), prices(shop)) == (20, PRICES)
    assert read(earlier=shop, offers=[TEA]) is shop
