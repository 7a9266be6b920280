import json
from datetime import timedelta

import polars as pl
import pytest

from goeswith.data import bundle_id
from goeswith.review import edit, launch, restock
from tests.results.tea_shop import LAUNCH, LOOSE, SPLIT, export


@pytest.fixture
def launched(shop):
    launch(shop.review.run, [shop.id], LAUNCH)
    return shop


def test_a_bundle_that_brings_new_orders_sells_more_and_pays(launched):
    outcome = launched.outcome(export(after=[LOOSE, *[launched.bundle] * 3]))
    before, after, even = outcome.before, outcome.after, outcome.break_even
    assert (before.days, before.sets_as_bundle, before.sets_loose, before.revenue) == (
        56,
        0,
        56,
        2240,
    )
    assert (after.orders, after.sets_as_bundle, after.sets_loose) == (224, 168, 56)
    assert (after.revenue, outcome.discount_given) == (168 * 36 + 2240, 168 * 4)
    assert outcome.verdict == "sells more"
    assert outcome.change.interval[0] < 168 < outcome.change.interval[1]
    assert (even.needed, even.in_profit) == (17, False)
    assert "more than cover the discount, before product costs" in outcome.advice
    assert [week.sets_as_bundle for week in outcome.weeks] == [0] * 12 + [21] * 8
    assert launched.sku not in launched.review.model.shop.catalogue.ids


def test_a_bundle_that_only_replaces_loose_sales_is_no_change(launched):
    costs = pl.DataFrame({"sku": ["POT-1", "JUG-1"], "cost": [24, 8]})
    outcome = launched.outcome(export(after=[launched.bundle]), costs)
    assert (outcome.verdict, outcome.discount_given) == ("no clear change", 224)
    assert (outcome.break_even.needed, outcome.break_even.in_profit) == (28, True)


def test_a_rise_in_loose_sets_is_not_credited_to_the_discount(launched):
    outcome = launched.outcome(export(after=[launched.bundle, *[LOOSE] * 4]))
    assert (outcome.verdict, outcome.break_even.extra_sets) == ("sells more", 56)
    assert "another cause" in outcome.advice


@pytest.mark.parametrize(
    ("orders", "verdict"),
    [
        ({"busier": 4}, "no clear change"),
        ({"after": []}, "sells less"),
        ({"stop": 6, "after": [LOOSE] * 9}, "too early"),
        ({"stop": 20}, "too early"),
    ],
)
def test_verdicts(launched, orders, verdict):
    assert launched.outcome(export(**orders)).verdict == verdict


@pytest.mark.parametrize("lines", [SPLIT, [*SPLIT, LOOSE[1]], [(None, 1, 36, "Tea Time")]])
@pytest.mark.parametrize("recorded_late", [False, True])
def test_sales_without_its_sku_are_found_whenever_the_launch_is_recorded(
    shop, lines, recorded_late
):
    steps = [
        lambda: launch(shop.review.run, [shop.id], LAUNCH),
        lambda: shop.discover(export(after=[lines] * 3)),
    ]
    for step in reversed(steps) if recorded_late else steps:
        step()
    outcome = shop.outcome()
    assert (outcome.after.sets_as_bundle, outcome.after.sets_loose) == (168, 0)
    assert outcome.discount_given == 168 * 4


def test_the_first_sale_stands_for_a_launch_that_nobody_recorded(shop):
    outcome = shop.outcome(export(after=[shop.bundle] * 4))
    assert (outcome.launch.day, outcome.verdict) == (LAUNCH, "sells more")
    assert "No launch was recorded" in outcome.notes[0]
    assert "of their parts: 224." in shop.review.model.shop.reading.notes[-1]


def test_a_product_that_had_the_name_first_stays_a_product(shop):
    edit(shop.review.run, [shop.id], {"name": "Sundry 7"})
    launch(shop.review.run, [shop.id], LAUNCH)
    assert shop.outcome(export()).after.sets_as_bundle == 0
    assert shop.review.model.policy.cause("S-7") is None


def test_a_sku_made_from_products_that_it_once_had_is_still_read(shop):
    edit(shop.review.run, [shop.id], {"add": ["S-1"]})
    edit(shop.review.run, [shop.id], {"remove": ["S-1"], "add": ["S-2"]})
    sku = f"BUNDLE-{bundle_id(['POT-1', 'JUG-1', 'S-1']).upper()}"
    shop.discover(export(after=[[(sku, 1, 40)]]))
    read = shop.review.model.shop
    assert [sale.bundle for sale in read.bundle_sales] == [shop.id] * 56
    last = read.orders.baskets[[list(read.bundle_sales)[-1].order]]
    assert set(read.catalogue.ids.texts(last.indices)) == {"POT-1", "JUG-1", "S-1"}


def test_what_the_orders_cannot_show_is_said_and_not_guessed(launched):
    after = [launched.bundle] * 4
    assert "end on 30 Apr 2025, before the launch" in launched.outcome().summary
    late = launched.outcome(export(start=10, after=after))
    assert (late.verdict, late.change, late.before) == ("too early", None, None)
    assert "start on 11 May 2025" in late.summary
    assert (late.after.start, late.after.sets_as_bundle) == (LAUNCH + timedelta(10), 184)
    undated = launched.outcome(export(after=after).drop("date"))
    assert "sold 224 times as a bundle. These orders have no dates" in undated.summary
    unpriced = launched.outcome(export(after=after).drop("price", "quantity"))
    assert (unpriced.verdict, unpriced.after.revenue) == ("sells more", None)


def test_a_sold_out_part_and_a_new_price_are_pointed_out(launched):
    launched.discover(export(after=[launched.bundle]))
    restock(launched.review.run, {"JUG-1": 0})
    edit(launched.review.run, [launched.id], {"price": 30})
    outcome = launched.outcome()
    assert outcome.advice.startswith("Milk Jug is marked “sold out”")
    assert "changed since the launch" in outcome.notes[0]


def test_the_commands(shop, cli):
    assert "No launch is recorded" in cli("results", shop.folder).stdout
    refused = cli("launch", shop.folder, "tea time", "--on", "01/05/2025")
    assert refused.returncode
    assert "2025-03-31" in refused.stderr
    assert "1 May 2025" in cli("launch", shop.folder, "tea time", "--on", LAUNCH).stdout
    shop.discover(export(after=[shop.bundle] * 4))
    (found,) = json.loads(cli("results", shop.folder, "--json").stdout)["bundles"]
    assert (found["id"], found["verdict"]) == (shop.id, "sells more")
    assert "8 weeks since: 224 sets as a bundle and 0 loose" in cli("results", shop.folder).stdout


def test_a_sale_in_another_currency_is_not_all_discount(shop):
    abroad = pl.col("order").str.ends_with("-9")
    currency = pl.when(abroad).then(pl.lit("SEK")).otherwise(pl.lit("EUR"))
    outcome = shop.outcome(export(after=[shop.bundle] * 2).with_columns(currency=currency))
    assert (outcome.after.sets_as_bundle, outcome.after.revenue) == (112, 56 * 36)
    assert outcome.discount_given == 112 * 4
