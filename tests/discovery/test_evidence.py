from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import goeswith
from goeswith import Bundler
from tests.shops import make_shop, noise, shuffled, untitled


def test_counts_come_from_the_orders_that_hold_the_whole_set():
    rows = [
        ("1", "ann", "2025-01-05", "pot", 1, 30.0),
        ("1", "ann", "2025-01-05", "jug", 2, 10.0),
        ("1", "ann", "2025-01-05", "mat", 1, 99.0),
        ("2", "ann", "2025-03-02", "pot", 1, 28.0),
        ("2", "ann", "2025-03-02", "jug", 1, 10.0),
        ("3", None, "2025-03-20", "pot", 1, 30.0),
        ("3", None, "2025-03-20", "jug", 1, 10.0),
        ("4", "bob", "2025-04-01", "pot", 1, 30.0),
    ]
    orders = pd.DataFrame(rows, columns=["order", "customer", "time", "item", "quantity", "price"])
    evidence = Bundler().fit(goeswith.read(orders)).describe(["pot", "jug"]).evidence
    assert (evidence.orders, evidence.customers, evidence.guest_orders) == (3, 1, 1)
    assert evidence.revenue == 128
    assert evidence.by_month == {"2025-01": 1, "2025-02": 0, "2025-03": 2, "2025-04": 0}
    assert evidence.months == ("Jan", "Mar")


def test_what_the_file_cannot_say_is_none():
    evidence = Bundler().fit(make_shop(untitled(3), ["01", "01"])).describe(["0", "1"]).evidence
    assert evidence.orders == 2
    assert (evidence.customers, evidence.revenue, evidence.held) == (None, None, None)


def test_lift_is_about_one_by_chance():
    model = Bundler().fit(make_shop(untitled(10), noise(5000, 10)))
    assert model.describe(["0", "1"]).evidence.lift == pytest.approx(1, abs=0.15)
    assert model.describe(["0", "1", "2"]).evidence.lift == pytest.approx(1, abs=0.3)


def shop_with_pair(earlier, later, later_orders=200):
    pair = [["a", "b"]]
    baskets = shuffled(noise(800 - earlier, 40) + pair * earlier)
    baskets += shuffled(noise(later_orders - later, 40, seed=1) + pair * later)
    days = np.arange(len(baskets)) // 5
    return make_shop(untitled(40) | {"a": "", "b": ""}, baskets, days=days)


def test_a_new_list_claims_no_test():
    [bundle] = Bundler().fit(shop_with_pair(40, 10)).discover()
    assert (bundle.evidence.later_orders, bundle.evidence.held) == (None, None)


@pytest.mark.parametrize(
    ("later", "later_orders", "held"), [(10, 200, True), (0, 200, False), (0, 20, None)]
)
def test_held_is_judged_on_the_orders_since_the_choice(later, later_orders, held):
    [bundle] = Bundler().fit(shop_with_pair(40, 0, 0)).discover()
    ledger = Bundler().fit(shop_with_pair(40, later, later_orders)).ledger
    evidence = ledger.evidence(np.array([40, 41]), bundle.evidence.chosen_at)
    assert (evidence.later_orders, evidence.held) == (later, held)
    assert evidence.chosen_at == bundle.evidence.chosen_at


@pytest.mark.parametrize(
    ("days", "selling", "seasonal"),
    [
        pytest.param(730, [(0, 730)], False, id="all year"),
        pytest.param(365, [(328, 365)], False, id="launched on 25 November"),
        pytest.param(730, [(328, 730)], False, id="launched a year ago"),
        pytest.param(730, [(60, 200)], False, id="discontinued"),
        pytest.param(365, [(0, 200)], False, id="stopped"),
        pytest.param(730, [(59, 334), (424, 700)], True, id="never in winter"),
        pytest.param(365, [(181, 183), (273, 365)], False, id="a slow start"),
        pytest.param(365, [(0, 5), (304, 365)], True, id="at Christmas"),
        pytest.param(365, [(90, 273)], True, id="one summer"),
        pytest.param(365, [(0, 59), (304, 365)], True, id="in winter"),
    ],
)
def test_seasons_count_from_the_launch(days, selling, seasonal):
    rng = np.random.default_rng(0)
    when = np.arange(5 * days) // 5
    on_sale = np.any([(start <= when) & (when < end) for start, end in selling], axis=0)
    sold = on_sale & (rng.random(len(when)) < 0.1)
    baskets = [
        ["a", "b"] if ours else b for b, ours in zip(noise(len(when), 40), sold, strict=True)
    ]
    shop = make_shop(untitled(40) | {"a": "", "b": ""}, baskets, days=when)
    assert Bundler().fit(shop).describe(["a", "b"]).evidence.seasonal == seasonal


def test_the_gaps_of_rare_sets_are_no_seasons():
    shop = make_shop(untitled(20), noise(2500, 20), days=np.arange(2500) // 6)
    sets = [np.array(pair) for pair in combinations(range(20), 2)]
    assert sum(e.seasonal for e in Bundler().fit(shop).ledger.evidence_for_all(sets)) <= 1


def test_a_mistyped_year_does_not_stretch_the_chart():
    shop = make_shop(untitled(2), ["01"] * 3, days=[-20_000, 0, 40])
    assert list(Bundler().fit(shop).describe(["0", "1"]).evidence.by_month.values()) == [1, 1, 1]


def test_the_trial_list_never_sees_the_later_orders():
    lasting, fading, new = [["a", "b"]], [["c", "d"]], [["e", "f"]]
    baskets = shuffled(noise(720, 40) + lasting * 40 + fading * 40)
    baskets += shuffled(noise(160, 40, seed=1) + lasting * 10 + new * 30)
    shop = make_shop(untitled(40) | dict.fromkeys("abcdef", ""), baskets, days=np.arange(1000) // 5)
    model = Bundler().fit(shop)
    assert {bundle.items for bundle in model.discover()} == {("a", "b"), ("e", "f")}
    assert (model.backtest()["bundles"], model.backtest()["held"]) == (2, 1)
