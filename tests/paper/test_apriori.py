from collections import Counter
from itertools import combinations_with_replacement

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goeswith.evaluation.sets import Labelled
from goeswith.paper.apriori import Apriori, Mined, mine
from goeswith.signals import Signals
from tests.detection.contract import DetectorContract
from tests.shops import make_shop


class TestContract(DetectorContract):
    @pytest.fixture
    def method(self):
        return Apriori()


def shop_of(*bundles):
    """Products a1, a2 and a3 are in category a, and so on."""
    items = [letter + number for letter in "abcd" for number in "123"]
    return make_shop(
        dict.fromkeys(items, ""),
        bundles=[(bundle.split(), "", None) for bundle in bundles],
        categories=[f"All > {item[0]}" for item in items],
    )


def test_the_worked_example():
    mined = mine([tuple(bundle) for bundle in ("AAB", "AB", "AC", "BC")], 0.001)
    assert mined["A", "B"] == Mined(2, 2 / 4, 2 / 6)
    assert mined["A", "A"] == Mined(1, 1 / 4, 1 / 6)


@given(
    st.lists(st.text("ABCD", max_size=7), min_size=1, max_size=12),
    st.sampled_from([0.0001, 0.2, 0.5]),
)
def test_mining_agrees_with_brute_force(bundles, support):
    def count(pattern):
        return sum(Counter(pattern) <= Counter(bundle) for bundle in bundles)

    expected = {
        p: Mined(count(p), count(p) / len(bundles), count(p) / sum(map(count, p)))
        for size in range(2, 6)
        for p in combinations_with_replacement("ABCD", size)
        if count(p) / len(bundles) >= support
    }
    assert mine([tuple(sorted(bundle)) for bundle in bundles], support) == expected


def test_a_pattern_exactly_at_the_threshold_is_kept():
    assert ("A", "B") in mine([("A", "B")] * 14 + [("C",)] * 36, 0.28)


def test_matching_respects_repeats_and_confidence():
    shop = shop_of("a1 a2 b1", "a1 b2", "a1 c1", "b1 c1")
    cart = shop.catalogue.ids.numbers
    apriori = Apriori().fit(Signals(shop))
    assert apriori.patterns(cart(["a3", "b3"])) == [("a", "b")]
    assert len(apriori.patterns(cart(["a1", "a3", "b3"]))) == 3
    assert list(Apriori(min_confidence=0.3).fit(Signals(shop)).valid) == [("a", "b")]


def test_tuning_keeps_the_thresholds_that_validate_best():
    signals = Signals(shop_of(*["a1 b1"] * 199, "c1 d1"))
    fewest = Apriori().tune(signals, lambda method: {"f1": -len(method.valid)})
    most = Apriori().tune(signals, lambda method: {"f1": len(method.valid)})
    assert (len(fewest.valid), len(most.valid)) == (1, 2)


def test_new_bundles_are_predictions_outside_every_label():
    apriori = Apriori().fit(Signals(shop_of("a1 b1", "c1 d1")))
    assert apriori.new_bundles([Labelled((0, 3, 6, 9), [(0, 3)])]) == [(6, 9)]
