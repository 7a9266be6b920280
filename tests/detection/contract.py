"""What every detection method must do. Subclass `DetectorContract` and supply `method`."""

import numpy as np
import pytest

from goeswith.signals import Signals
from tests.shops import make_shop

KINDS = [
    *("teapot", "saucer", "strainer"),
    *("tent", "lantern"),
    *("violin", "rosin"),
    *("stapler", "shampoo", "doormat", "kayak", "mustard", "wig"),
]
PLANTED = [("teapot", "saucer", "strainer"), ("tent", "lantern"), ("violin", "rosin")]
NOISE = KINDS[7:]


def labelled_shop(patterns=PLANTED, sessions=60):
    """One product of each kind, in a category of its own. Only labels say what belongs together."""
    rng = np.random.default_rng(0)
    noise = [kind for kind in KINDS if not any(kind in pattern for pattern in patterns)]
    baskets, bundles = [], []
    for session in range(sessions):
        pattern = patterns[session % len(patterns)]
        baskets.append([*pattern, *map(str, rng.choice(noise, 2, replace=False))])
        bundles.append((pattern, f"using a {pattern[0]}", session))
    titles = {kind: kind.title() for kind in KINDS}
    return make_shop(titles, baskets, bundles=bundles, categories=list(titles.values()))


def found_in(detector, shop, cart):
    """The detected bundles, as sets of ids."""
    ids = shop.catalogue.ids
    return [set(ids.texts(found.items)) for found in detector.detect(ids.numbers(cart))]


class DetectorContract:
    @pytest.fixture
    def method(self):
        """An unfitted detector."""
        raise NotImplementedError

    @pytest.fixture
    def shop(self):
        return labelled_shop()

    @pytest.fixture
    def fitted(self, method, shop):
        return method.fit(Signals(shop))

    def test_fit_returns_the_detector(self, method, shop):
        assert method.fit(Signals(shop)) is method

    def test_learns_planted_bundles_and_leaves_noise_out(self, fitted, shop):
        for pattern in PLANTED:
            found = found_in(fitted, shop, [*NOISE[:2], *pattern])
            assert set(pattern) in found
            assert all(bundle <= set(pattern) for bundle in found)

    def test_finds_several_bundles_in_one_cart(self, fitted, shop):
        found = found_in(fitted, shop, ["tent", "violin", "wig", "lantern", "rosin"])
        assert sorted(map(sorted, found)) == [["lantern", "tent"], ["rosin", "violin"]]

    def test_unrelated_products_hold_no_bundle(self, fitted, shop):
        assert found_in(fitted, shop, NOISE[:4]) == []

    @pytest.mark.parametrize("cart", [[], ["tent"]])
    def test_fewer_than_two_products_hold_no_bundle(self, fitted, shop, cart):
        assert found_in(fitted, shop, cart) == []

    def test_results_are_distinct_ascending_subsets_likeliest_first(self, fitted):
        cart = np.arange(10)[::-1]
        found = fitted.detect(cart)
        confidences = [bundle.confidence for bundle in found]
        assert confidences == sorted(confidences, reverse=True)
        assert len({bundle.items for bundle in found}) == len(found) > 0
        for bundle in found:
            assert 0 <= bundle.confidence <= 1
            assert len(bundle.items) >= 2
            assert bundle.items == tuple(sorted(set(bundle.items) & set(cart.tolist())))

    def test_the_order_of_the_cart_does_not_matter(self, fitted):
        cart = np.arange(9)
        assert fitted.detect(np.random.default_rng(0).permutation(cart)) == fitted.detect(cart)

    def test_a_second_fit_starts_afresh(self, fitted):
        other = labelled_shop([("tent", "wig"), ("kayak", "mustard")])
        fitted.fit(Signals(other))
        assert found_in(fitted, other, ["tent", "lantern", "wig"]) == [{"tent", "wig"}]

    def test_the_same_shop_gives_the_same_result(self, fitted, shop):
        first = fitted.detect(np.arange(9))
        assert fitted.fit(Signals(shop)).detect(np.arange(9)) == first
