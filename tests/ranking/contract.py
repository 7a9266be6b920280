"""What every ranking method must do. A subclass supplies an unfitted `method` fixture."""

from copy import deepcopy

import numpy as np
import pytest

from goeswith.data import Query
from goeswith.signals import Signals
from tests.shops import make_shop

TASTES, BUNDLES_A_TASTE, CUSTOMERS = 2, 6, 36
EVERY = np.arange(TASTES * BUNDLES_A_TASTE)


def withheld(customer, tastes=TASTES):
    """The one bundle of their own taste that a customer of `planted_shop` has not bought."""
    return (customer // tastes % BUNDLES_A_TASTE) * tastes + customer % tastes


def planted_shop(tastes=TASTES, customers=CUSTOMERS):
    """Bundle b and customer c share a taste when b and c are equal modulo `tastes`."""
    count = tastes * BUNDLES_A_TASTE
    members = [[f"p{(b + step * tastes) % count}" for step in range(3)] for b in range(count)]
    bought = [
        (f"c{c}", b)
        for c in range(customers)
        for b in range(c % tastes, count, tastes)
        if b != withheld(c, tastes)
    ]
    return make_shop(
        {f"p{item}": "" for item in range(count)},
        baskets=[members[bundle] for _, bundle in bought],
        customers=[customer for customer, _ in bought],
        bundles=[(items, "", None) for items in members],
        bought=bought,
    )


class RankerContract:
    @pytest.fixture
    def fitted(self, method):
        return method.fit(Signals(planted_shop()))

    def test_fit_returns_the_method(self, method):
        assert method.fit(Signals(planted_shop())) is method

    def test_learns_a_planted_taste(self, fitted):
        wins = 0
        for customer in range(CUSTOMERS):
            scores = fitted.score(Query(customer=customer), EVERY)
            rivals = scores[customer % TASTES != EVERY % TASTES]
            wins += scores[withheld(customer)] > rivals.max()
        assert wins >= 0.9 * CUSTOMERS

    def test_a_score_does_not_depend_on_the_other_candidates(self, fitted):
        query, some = Query(customer=3), np.array([7, 0, 4])
        expected = fitted.score(query, EVERY)[some]
        np.testing.assert_allclose(fitted.score(query, some), expected, rtol=1e-4, atol=1e-5)

    @pytest.mark.parametrize(
        "query",
        [Query(), Query(items=np.array([0, 2])), Query(customer=1, items=np.array([1]))],
        ids=["nothing", "cart", "both"],
    )
    def test_every_candidate_gets_a_finite_score(self, fitted, query):
        scores = fitted.score(query, EVERY)
        assert scores.shape == EVERY.shape
        assert np.isfinite(scores).all()

    def test_no_candidates_get_no_scores(self, fitted):
        assert fitted.score(Query(customer=0), EVERY[:0]).shape == (0,)

    def test_scores_a_bundle_that_nobody_has_bought(self, method):
        shop = make_shop(
            dict.fromkeys("abcde", ""),
            baskets=["ab", "cd", "bc"],
            customers=["x", "y", "x"],
            bundles=[(items, "", None) for items in ("ab", "cd", "bc", "ae")],
            bought=[("x", 0), ("y", 1), ("x", 2)],
        )
        scores = method.fit(Signals(shop)).score(Query(customer=0), np.arange(4))
        assert np.isfinite(scores).all()

    def test_a_second_fit_starts_afresh(self, method):
        signals, query = Signals(planted_shop()), Query(customer=5)
        once = deepcopy(method).fit(signals)
        again = method.fit(Signals(planted_shop(tastes=3, customers=9))).fit(signals)
        np.testing.assert_array_equal(again.score(query, EVERY), once.score(query, EVERY))
