import numpy as np
import pytest

from goeswith.signals import Signals
from goeswith.signals import titles as title_signals
from goeswith.signals.pairs import PAIR_FEATURES
from goeswith.text import open_encoder
from tests.shops import make_shop


def features_of(texts, baskets=(), **products):
    """Each feature of the first product with every other."""
    shop = make_shop({str(n): text for n, text in enumerate(texts)}, baskets, **products)
    table = Signals(shop).pairs.between(np.array([0]), np.arange(1, len(texts)))
    return dict(zip(PAIR_FEATURES, table[:, 0], strict=True))


@pytest.mark.parametrize(
    ("feature", "title", "matching", "other"),
    [
        ("group", "Red Teapot", "Blue Teapot", "Red Tent"),
        ("words", "Red Teapots", "Teapot, red", "Tent"),
        ("first_word", "Acme Red Mug", "Acme Tent", "Bolt Red Mug"),
        ("first_two_words", "Acme Red Mug", "Acme Red Tent", "Acme Mug"),
        ("last_word", "Acme Mug", "Bolt Red Mug", "Acme Mug Tree"),
        ("model", "Nikon D600 Camera", "Battery for D600", "Battery for D800"),
        ("wearer", "Women's Boots", "Ladies Scarf", "Men's Boots"),
        ("other_wearer", "Women's Boots", "Men's Boots", "Walking Boots"),
    ],
)
def test_each_match(feature, title, matching, other):
    assert features_of([title, matching, other])[feature] == pytest.approx([1, 0], abs=1e-5)


def test_the_shops_own_columns_are_compared():
    paths = ["Kitchen > Tea", "Kitchen > Tea", "Kitchen > Cups", "Garden"]
    found = features_of([""] * 4, categories=paths, vendors=["Acme", "", "Bolt", "Acme"])
    assert [found[name].tolist() for name in ("category", "department", "vendor")] == [
        [1, 0, 0],
        [1, 1, 0],
        [0, 0, 1],
    ]


def test_products_without_titles_are_not_alike():
    assert not np.any(list(features_of(["", "", ""]).values()))


def test_a_word_that_baskets_keep_to_counts_for_more():
    titles = [f"brand{n // 5} flavour{n % 5}" for n in range(25)]
    found = features_of(titles, [[str(n), str(n + 1)] for n in range(25) if n % 5 < 4] * 3)
    same_brand, same_flavour = 2, 4
    assert found["words"][same_brand] == pytest.approx(found["words"][same_flavour])
    assert found["loyal_words"][same_brand] > 3 * found["loyal_words"][same_flavour]


def test_a_wide_catalogue_has_its_best_sellers_encoded_and_the_rest_estimated(monkeypatch):
    monkeypatch.setattr(title_signals, "ALL_ENCODED_UP_TO", 100)
    monkeypatch.setattr(title_signals, "ENCODED", 60)
    things = ["garden trowel", "cotton pillow", "violin string"]
    texts = [f"{things[n % 3]} {'red blue green pink'.split()[n % 4]}" for n in range(400)]
    asked = []

    class Counting:
        name = "counting"

        def encode(self, some):
            asked.extend(some)
            return open_encoder("lexical").encode(some)

    shop = make_shop({str(n): text for n, text in enumerate(texts)}, [["7", "398"]])
    titles = Signals(shop, Counting()).titles
    assert np.vecdot(titles.vectors, open_encoder("lexical").encode(texts)).min() > 0.97
    assert len(asked) == 60
    assert {7, 398} < set(titles.encoded)
