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


@pytest.mark.parametrize(
    ("earlier", "later", "held"), [(40, 10, True), (40, 0, False), (0, 30, None)]
)
def test_held_is_judged_only_for_sets_that_earlier_orders_back(earlier, later, held):
    pair = [["a", "b"]]
    baskets = shuffled(noise(800 - earlier, 40) + pair * earlier)
    baskets += shuffled(noise(200 - later, 40, seed=1) + pair * later)
    shop = make_shop(untitled(40) | {"a": "", "b": ""}, baskets, days=np.arange(1000) // 5)
    evidence = Bundler().fit(shop).describe(["a", "b"]).evidence
    assert (evidence.later_orders, evidence.held) == (later, held)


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
