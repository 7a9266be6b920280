import numpy as np
import pytest

from goeswith.detection import BundleDetector
from goeswith.signals import Signals
from tests.detection.contract import found_in
from tests.shops import make_shop

FILLERS = [f"filler{n}" for n in range(200)]
UNTITLED = dict.fromkeys(["a", "b", "c", *FILLERS], "")


def background(orders=1000):
    rng = np.random.default_rng(0)
    return [rng.choice(FILLERS, 3, replace=False).tolist() for _ in range(orders)]


def found(baskets, cart, titles=UNTITLED, **columns):
    shop = make_shop(titles, baskets, **columns)
    return found_in(BundleDetector().fit(Signals(shop)), shop, cart)


@pytest.mark.parametrize("titles", [{}, {"a": "Wiper Blades", "b": "Mascara", "c": "Spaghetti"}])
def test_products_bought_together_are_a_bundle_whatever_their_titles(titles):
    baskets = background() + [["a", "b", "c"]] * 12 + [["a"], ["b"], ["c"]] * 10
    assert found(baskets, ["a", "b", "c", *FILLERS[:4]], UNTITLED | titles) == [{"a", "b", "c"}]


def test_best_sellers_that_meet_by_chance_are_not():
    rng = np.random.default_rng(1)
    baskets = [[*basket, *(i for i in "ab" if rng.random() < 0.4)] for basket in background()]
    assert found(baskets, ["a", "b"]) == []


def test_like_titles_are_no_bundle_if_many_orders_keep_them_apart():
    titles = UNTITLED | {"a": "Whole Milk", "b": "Skimmed Milk"}
    apart = [[*basket, "ab"[n % 2]] for n, basket in enumerate(background(200))]
    assert found(background(200), ["a", "b"], titles) == [{"a", "b"}]
    assert found(apart, ["a", "b"], titles) == []


def test_a_shop_whose_every_order_is_the_same_still_has_its_bundle():
    titles = {"a": "Stoneware Teapot", "b": "Stoneware Milk Jug"}
    assert found([["a", "b"]] * 200, ["a", "b"], titles) == [{"a", "b"}]


def test_one_shared_order_is_not_enough():
    assert found([*background(), ["a", "b"]], ["a", "b"]) == []


def test_huge_orders_prove_nothing():
    assert found(background() + [["a", "b", *FILLERS[:150]]] * 4, ["a", "b"]) == []


def test_a_customer_who_repeats_an_order_is_one_voice():
    baskets = background() + [["a", "b"]] * 20
    everyone = [f"customer{n}" for n in range(len(baskets))]
    assert found(baskets, ["a", "b"], customers=everyone) == [{"a", "b"}]
    assert found(baskets, ["a", "b"], customers=everyone[:-20] + ["wholesaler"] * 20) == []
