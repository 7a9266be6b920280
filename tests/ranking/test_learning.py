"""A shop with enough bundle orders for the ranker to learn its own trees."""

from dataclasses import replace

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from goeswith.data import BundleOrders, Orders, Query
from goeswith.ranking import BlendedRanker, Recommender
from goeswith.signals import Signals
from goeswith.store.state import read_state, write_state
from tests.ranking.contract import BUNDLES_A_TASTE, planted_shop, withheld
from tests.shops import make_shop

TASTES, CUSTOMERS = 4, 120
EVERY = np.arange(TASTES * BUNDLES_A_TASTE)


@pytest.fixture(scope="module")
def signals():
    return Signals(planted_shop(TASTES, CUSTOMERS))


@pytest.fixture(scope="module")
def ranker(signals):
    ranker = BlendedRanker().fit(signals)
    assert ranker.state()["trees"]
    return ranker


def scores(ranker):
    return np.array([ranker.score(Query(customer=c), EVERY) for c in range(0, CUSTOMERS, 7)])


def test_the_withheld_bundle_is_the_first_offered(ranker, signals):
    ranker = Recommender(ranker, signals)
    for customer in range(0, CUSTOMERS, 7):
        (best,) = ranker.recommend(Query(customer=customer), 1, EVERY)
        assert best.bundle.id == str(withheld(customer, TASTES))


@pytest.mark.parametrize("with_orders", [True, False])
def test_a_new_bundle_goes_to_the_customers_of_its_taste(signals, with_orders):
    shop, sold = signals.shop, signals.shop.bundle_orders
    old = sold.bundles >= TASTES
    orders = shop.orders.take(np.flatnonzero(old)) if with_orders else Orders.of([], len(EVERY))
    sold = BundleOrders(sold.customers[old], sold.bundles[old])
    ranker = BlendedRanker().fit(Signals(replace(shop, orders=orders, bundle_orders=sold)))
    assert ranker.state()["trees"]
    best = [ranker.score(Query(customer=c), EVERY[:TASTES]).argmax() for c in range(24)]
    assert best == [c % TASTES for c in range(24)]


def test_a_cart_still_counts(ranker):
    cart = Query(customer=0, items=np.array([1, 5]))
    gains = ranker.score(cart, EVERY) - ranker.score(Query(customer=0), EVERY)
    assert gains.argmax() % TASTES == 1


def test_a_saved_ranker_scores_the_same(ranker, signals, tmp_path):
    write_state(tmp_path, ranker.state())
    restored = BlendedRanker().restore(signals, read_state(tmp_path))
    np.testing.assert_array_equal(scores(restored), scores(ranker))


def test_the_thread_count_changes_nothing(ranker, signals):
    with threadpool_limits(3):
        again = BlendedRanker().fit(signals)
    np.testing.assert_array_equal(scores(again), scores(ranker))


def test_many_customers_get_what_each_would_alone(ranker, signals):
    ranker = Recommender(ranker, signals)
    customers = [5, None, 9, 5]
    for customer, ranked in zip(customers, ranker.recommend_each(customers, 2, EVERY), strict=True):
        alone = ranker.recommend(Query(customer=customer), 2, EVERY, customer is None)
        assert [one.score for one in ranked] == pytest.approx(
            [one.score for one in alone], abs=1e-4
        )
        assert (ranked[0].bundle, ranked[0].reason) == (alone[0].bundle, alone[0].reason)


@pytest.mark.filterwarnings("error")
def test_learning_survives_a_shop_with_one_bundle():
    customers = [f"c{n}" for n in range(450)]
    shop = make_shop(
        dict.fromkeys("abc", ""),
        baskets=["c"] * len(customers),
        customers=customers,
        bundles=[("ab", "", None)],
        bought=[(customer, 0) for customer in customers],
    )
    ranker = BlendedRanker().fit(Signals(shop))
    assert ranker.state()["trees"]
    assert np.isfinite(ranker.score(Query(customer=0), EVERY[:1])).all()
