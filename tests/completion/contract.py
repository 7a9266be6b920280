"""What every completion method must do. A subclass supplies `method`, an unfitted completer."""

from itertools import combinations

import numpy as np
import pytest

from goeswith.data import Query
from goeswith.signals import Signals
from tests.shops import make_shop

GROUPS, GROUP_SIZE = 4, 5
EVERYTHING = np.arange(GROUPS * GROUP_SIZE + 1)  # the last product has never sold


def planted(shift=0):
    """Signals of a shop whose products sell only within their group, and those groups.

    Titles say nothing, and the groups interleave, so only the orders and labels give them away.
    """
    groups = [
        [GROUPS * place + (group + shift * place) % GROUPS for place in range(GROUP_SIZE)]
        for group in range(GROUPS)
    ]
    sets = [
        ([f"p{item}" for item in items], f"use {number}")
        for size in (2, 3, 4)
        for number, group in enumerate(groups)
        for items in combinations(group, size)
    ]
    sets = [sets[at] for at in np.random.default_rng(0).permutation(len(sets))]
    shop = make_shop(
        {f"p{item}": "" for item in EVERYTHING},
        [items for items, _ in sets],
        customers=[f"c{number}" for number in range(len(sets))],
        bundles=[(items, intent, number) for number, (items, intent) in enumerate(sets)],
        bought=[(f"c{number}", number) for number in range(len(sets))],
    )
    return Signals(shop), np.array(groups)


def share_found(completer, groups):
    """Given two products of a group, how many of the three best others are the rest of it."""
    found = []
    for group in groups:
        others = np.setdiff1d(groups, group[:2])
        scores = completer.score(Query(items=group[:2]), others)
        rest = np.isin(others, group)
        found += list(scores[rest] > scores[~rest].max())
    return np.mean(found)


class CompleterContract:
    @pytest.fixture
    def fitted(self, method):
        return method.fit(planted()[0])

    def test_fit_returns_the_method(self, method):
        assert method.fit(planted()[0]) is method

    def test_learns_planted_groups(self, fitted):
        assert share_found(fitted, planted()[1]) >= 0.9

    def test_a_second_fit_starts_afresh(self, fitted):
        query = Query(items=np.array([0, 4]))
        first = fitted.score(query, EVERYTHING)
        signals, groups = planted(shift=1)
        assert share_found(fitted.fit(signals), groups) >= 0.9
        again = fitted.fit(planted()[0]).score(query, EVERYTHING)
        np.testing.assert_allclose(again, first, rtol=1e-4, atol=1e-5)

    @pytest.mark.parametrize(
        "query",
        [
            Query(items=np.array([0])),
            Query(items=EVERYTHING[-1:]),
            Query(items=EVERYTHING[:15]),
            Query(items=np.array([0, 4]), intent="words that no label holds"),
            Query(),
        ],
        ids=["one product", "never sold", "long cart", "new intent", "empty cart"],
    )
    def test_gives_every_candidate_a_number(self, fitted, query):
        scores = fitted.score(query, EVERYTHING)
        assert scores.shape == EVERYTHING.shape
        assert not np.isnan(scores).any()

    def test_a_score_does_not_depend_on_the_other_candidates(self, fitted):
        query, some = Query(items=np.array([1, 5])), np.array([17, 2, 9])
        whole = fitted.score(query, EVERYTHING)
        np.testing.assert_allclose(fitted.score(query, some), whole[some], rtol=1e-4, atol=1e-5)

    def test_no_candidates_get_no_scores(self, fitted):
        assert fitted.score(Query(items=np.array([0])), EVERYTHING[:0]).shape == (0,)
