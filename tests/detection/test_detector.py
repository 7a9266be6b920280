import numpy as np
import pytest

from goeswith.data import InputError
from goeswith.detection import BundleDetector, train_weights
from goeswith.evaluation import Generation, Plan
from goeswith.signals import Signals
from goeswith.store.state import read_state, write_state
from goeswith.text import open_encoder
from goeswith.text.tfidf import unit_rows
from tests.detection.contract import DetectorContract, found_in, labelled_shop
from tests.shops import make_shop

TEA = ["Willow Stoneware Teapot", "Willow Stoneware Milk Jug", "Willow Stoneware Sugar Bowl"]
CAMERA = ["Canon EOS 250D Camera", "Battery for Canon EOS 250D Camera"]
UNRELATED = ["Leather Dog Collar", "Wiper Blades", "Spaghetti 500g", "Acoustic Guitar", "Mascara"]
TITLES = {title: title for title in [*TEA, *CAMERA, *UNRELATED]}


class WideEncoder:
    """Like many real models: another width, and every cosine near one."""

    name = "wide"

    def encode(self, texts):
        vectors = open_encoder("lexical").encode(texts)
        return unit_rows(np.hstack([vectors, np.full((len(texts), 128), 0.25, np.float32)]))


def fitted_on(shop, encoder=None, **options):
    return BundleDetector(**options).fit(Signals(shop, encoder))


class TestBundleDetector(DetectorContract):
    @pytest.fixture
    def method(self):
        return BundleDetector()


class TestWithoutLabels:
    @pytest.fixture(params=["lexical", "wide", "minilm"])
    def detect(self, request):
        encoders = {"lexical": None, "wide": WideEncoder()}
        name, shop = request.param, make_shop(TITLES)
        encoder = encoders[name] if name in encoders else request.getfixturevalue(name)
        detector = fitted_on(shop, encoder)
        return lambda cart: found_in(detector, shop, cart)

    def test_titles_alone_find_bundles_and_leave_noise_out(self, detect):
        found = detect([*TEA, *UNRELATED[:3], *CAMERA])
        assert sorted(found, key=len) == [set(CAMERA), set(TEA)]

    @pytest.mark.parametrize("size", [2, 3, 5])
    def test_unrelated_products_hold_no_bundle(self, detect, size):
        assert detect(UNRELATED[:size]) == []


def test_a_brand_on_every_title_joins_nothing():
    shop = make_shop({title: f"Harbour {title}" for title in TITLES})
    assert found_in(fitted_on(shop), shop, [*TEA, *UNRELATED[:3]]) == [set(TEA)]


def test_a_cart_of_a_hundred_gives_each_of_its_bundles():
    rng = np.random.default_rng(0)
    groups = [{f"{group}-{n}" for n in range(2 + group % 3)} for group in range(25)]
    noise = [f"noise-{n}" for n in range(100 - sum(map(len, groups)))]
    cart = [item for group in groups for item in sorted(group)] + noise
    baskets = [[*sorted(group), rng.choice(noise)] for group in groups for _ in range(15)]
    shop = make_shop(dict.fromkeys(rng.permutation(cart).tolist(), ""), baskets)
    found = found_in(fitted_on(shop), shop, cart)
    assert sorted(map(sorted, found)) == sorted(map(sorted, groups))


def test_a_supplied_bundle_is_found_though_it_has_no_session():
    odd = ["Acoustic Guitar", "Mascara"]
    shop = make_shop(TITLES, bundles=[(odd, "going on stage", None)])
    assert found_in(fitted_on(shop), shop, UNRELATED) == [set(odd)]


def test_a_few_odd_labels_do_not_undo_the_shipped_weights():
    baskets = [[*UNRELATED[:2], *CAMERA], UNRELATED[2:]]
    shop = make_shop(TITLES, baskets, bundles=[(UNRELATED[:2], "", 0), (UNRELATED[3:], "", 1)])
    assert found_in(fitted_on(shop), shop, [*TEA, *UNRELATED[1:4]]) == [set(TEA)]


@pytest.mark.parametrize("bundles", [[], [(["a"], "", None)], [(["a"], "", 0)]])
def test_a_shop_of_one_product(bundles):
    shop = make_shop({"a": "Teapot"}, [["a"]], bundles=bundles)
    assert found_in(fitted_on(shop), shop, ["a"]) == []


@pytest.mark.parametrize("labels", [1, 12])
def test_labels_in_a_shop_without_titles(labels):
    bundles = [("ab", "", n) for n in range(labels)]
    shop = make_shop(dict.fromkeys("abcdef", ""), ["abc", "abd", "abe"] * 4, bundles=bundles)
    assert found_in(fitted_on(shop), shop, "abcf") == [{"a", "b"}]


@pytest.mark.parametrize("shop", [make_shop(TITLES), labelled_shop()], ids=["plain", "labelled"])
def test_a_restored_detector_answers_alike_without_its_encoder(shop, tmp_path):
    signals, cart = Signals(shop), np.arange(10)
    detector = BundleDetector().fit(signals)
    found = detector.detect(cart)
    write_state(tmp_path, detector.state())
    saved, signals = signals.state(), Signals(shop, encoder=object())
    signals.restore(saved)
    restored = BundleDetector().restore(signals, read_state(tmp_path))
    assert restored.detect(cart) == found != []


def test_given_weights_replace_the_shipped_ones():
    # In this teacher's shop, whatever is related is a bundle and the camera's things never are.
    sessions = [[*TEA, *CAMERA, *UNRELATED[n % 5 :][: n % 3]] for n in range(90)]
    teacher = make_shop(TITLES, sessions, bundles=[(TEA, "", n) for n in range(90)])
    shop = make_shop(TITLES)
    detector = fitted_on(shop, weights=train_weights([Signals(teacher)]))
    assert found_in(detector, shop, sessions[0]) == [set(TEA)]


def test_without_shipped_weights_it_needs_labels():
    shop = labelled_shop()
    assert found_in(fitted_on(shop, shipped=False), shop, ["tent", "wig", "lantern"]) == [
        {"tent", "lantern"}
    ]
    with pytest.raises(InputError, match="without labelled bundles"):
        fitted_on(make_shop(TITLES), shipped=False)


def test_the_shipped_weights_suit_the_present_measures(shared):
    plan = Plan(task="detection", protocol="unlabelled", validation=True)
    split = Generation(shared / "data/bundlerec_generation/clothing").split(plan)
    assert split.exam(fitted_on(split.shop)).means()["f1"] > 0.4
