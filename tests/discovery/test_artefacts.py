"""Shops of products bought independently, with one true pair and one everyday artefact each."""

from dataclasses import replace

import numpy as np
import pytest

import goeswith
from tests.shops import make_shop, noise, shuffled, untitled

ORDERS = 6000
TRUE_PAIR = {"pot", "jug"}
DAYS = np.arange(ORDERS) * 365 // ORDERS
HOURS = np.sort(np.random.default_rng(0).integers(8, 20, ORDERS) + 24 * DAYS) % 24
STORES = np.random.default_rng(1).integers(0, 60, ORDERS)


def found(shop):
    return [set(bundle.items) for bundle in goeswith.Bundler().fit(shop).discover()]


def shop_selling(ranges, which, seed=0, stores=None):
    """Each order draws on the range that `which` gives it. The true pair sells everywhere."""
    rng = np.random.default_rng(seed)
    sales = 1 / rng.permutation(np.arange(4, 84))
    baskets = []
    for number in np.asarray(which, int):
        items = np.array(ranges[number])
        size = min(rng.geometric(0.45), 6)
        drawn = rng.choice(items, size, replace=False, p=sales[items] / sales[items].sum())
        baskets.append([*map(str, drawn), *(TRUE_PAIR if rng.random() < 0.03 else ())])
    stock = np.ones(82)
    shop = make_shop(untitled(80) | dict.fromkeys(TRUE_PAIR, ""), baskets, days=DAYS, stock=stock)
    times = shop.orders.times + (HOURS - 12) * np.timedelta64(1, "h")
    return replace(shop, orders=replace(shop.orders, times=times, places=stores))


@pytest.mark.parametrize(
    "extra_sells",
    [
        pytest.param(DAYS >= 358, id="launched last week"),
        pytest.param(DAYS >= 250, id="launched in autumn"),
        pytest.param((DAYS >= 170) & (DAYS < 184), id="a fortnight's promotion"),
        pytest.param(DAYS % 7 == 3, id="on Sundays"),
        pytest.param((HOURS >= 12) & (HOURS < 14), id="at lunch"),
        pytest.param(STORES % 6 == 0, id="in ten stores of sixty"),
    ],
)
@pytest.mark.parametrize("beside", [0, 20], ids=["alone", "beside others"])
def test_a_range_that_shares_only_its_time_or_place_is_no_bundle(extra_sells, beside):
    ranges = [range(65), [*range(beside), *range(65, 80)]]
    assert found(shop_selling(ranges, extra_sells, stores=STORES)) == [TRUE_PAIR]


@pytest.mark.parametrize(
    ("ranges", "shares"),
    [
        ([range(40), range(40, 80)], [0.5, 0.5]),
        ([range(65), range(65, 80)], [0.9, 0.1]),
        ([range(50), range(30, 80)], [0.7, 0.3]),
        ([range(30), range(30, 55), range(55, 80)], [0.5, 0.3, 0.2]),
    ],
)
def test_channels_that_no_column_names_make_no_bundles(ranges, shares):
    which = np.random.default_rng(2).choice(len(ranges), ORDERS, p=shares)
    assert found(shop_selling(ranges, which)) == [TRUE_PAIR]


def test_sets_that_are_only_ever_bought_whole_are_not_taken_for_channels():
    sets = [[str(item) for item in range(start, start + 3)] for start in range(0, 36, 3)]
    picks = np.random.default_rng(0).choice(12, 3000, p=np.arange(1, 13) / 78)
    assert len(found(make_shop(untitled(36), [sets[pick] for pick in picks]))) == 12


@pytest.mark.parametrize("size", [6, 7])
def test_a_large_set_is_not_taken_for_a_channel(size):
    items = [str(item) for item in range(size)]
    bundles = found(make_shop(untitled(200), noise(1500, 200) + [items] * 200))
    assert max(len(bundle & set(items)) for bundle in bundles) == 5


def test_a_collection_that_is_bought_by_itself_is_not_taken_for_a_channel():
    rng = np.random.default_rng(0)
    bags = [(60 + rng.choice(9, rng.integers(2, 4), replace=False)).astype(str) for _ in range(400)]
    bundles = found(make_shop(untitled(69), shuffled(noise(3000, 60) + bags)))
    assert len(bundles) >= 5
    assert min(int(item) for items in bundles for item in items) == 60


@pytest.mark.parametrize("name", ["base", "channels", "season", "season_mixed", "subs_guest"])
@pytest.mark.parametrize("places", ["named", "unnamed"])
def test_each_export_gives_its_one_true_pair(shared, name, places):
    shop = goeswith.read(shared / f"inputs/artefacts/{name}.csv.gz")
    if places == "unnamed":
        shop = replace(shop, orders=replace(shop.orders, places=None))
    assert found(shop) == [{"TEA", "JUG"}]
