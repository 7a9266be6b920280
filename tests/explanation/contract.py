"""What every explanation method must do. A subclass supplies the `method` fixture."""

import numpy as np
import pytest

from goeswith.signals import Signals
from tests.shops import make_shop

GROUPS = {
    "weekend away": ["tent", "stove", "torch", "compass", "lantern"],
    "new baby": ["bib", "rattle", "nappy", "sleepsuit", "muslin"],
}


def labelled_signals(intents=tuple(GROUPS)):
    """Each group's neighbouring pairs are labelled with the group's intent."""
    titles = {item: item.title() for group in GROUPS.values() for item in group}
    categories = [f"aisle {n}" for n, group in enumerate(GROUPS.values()) for _ in group]
    bundles = [
        (group[at : at + 2], intent, None)
        for intent, group in zip(intents, GROUPS.values(), strict=True)
        for at in range(len(group) - 1)
    ]
    baskets = [items for items, _, _ in bundles]
    return Signals(make_shop(titles, baskets, bundles=bundles, categories=categories))


class ExplainerContract:
    @pytest.fixture
    def signals(self):
        return labelled_signals()

    def test_fit_returns_the_method(self, method, signals):
        assert method.fit(signals) is method

    @pytest.mark.parametrize("intent", GROUPS)
    def test_learns_the_intent_of_an_unseen_bundle(self, method, signals, intent):
        items = signals.shop.catalogue.ids.numbers(GROUPS[intent][1:4])
        assert method.fit(signals).intent(items) == intent

    def test_the_order_of_products_does_not_matter(self, method, signals):
        method.fit(signals)
        assert method.intent(np.array([0, 6, 3])) == method.intent(np.array([3, 0, 6]))

    @pytest.mark.parametrize("items", [[0], [0, 9], range(10)])
    def test_any_products_get_one_line(self, method, signals, items):
        assert len(method.fit(signals).intent(np.array(items)).strip().splitlines()) == 1

    def test_a_second_fit_starts_afresh(self, method, signals):
        method.fit(signals).fit(labelled_signals(["festival season", "first months"]))
        assert method.intent(np.array([1, 2, 3])) == "festival season"
