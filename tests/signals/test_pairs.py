import numpy as np
import pytest

from goeswith.signals import Signals
from goeswith.signals.pairs import TitlePairs
from tests.shops import make_shop

TITLES = ["Acme Red Teapot", "Acme Red Mug", "Bolt Blue Teapot", "Acme Tent", "", ""]
CATEGORIES = ["Kitchen > Tea", "Kitchen > Cups", "Kitchen > Tea", "Outdoors", "", ""]


@pytest.fixture
def titles():
    return Signals(
        make_shop(dict(zip("abcdef", TITLES, strict=True)), categories=CATEGORIES)
    ).titles


def measured(titles, few, many):
    values = TitlePairs(titles).between(np.array(few, int), np.array(many, int))
    return dict(zip(TitlePairs.MEASURES, values, strict=True))


def test_cosines_are_those_of_the_title_matrices(titles):
    few, many = [2, 0], [5, 3, 1, 0, 2]
    found = measured(titles, few, many)
    matrices = {"words": titles.words, "letters": titles.letters, "category": titles.categories}
    for name, matrix in matrices.items():
        assert found[name] == pytest.approx((matrix[few] @ matrix[many].T).toarray(), abs=1e-6)


def test_heads_and_opening_words_are_matched(titles):
    found = measured(titles, [0], [1, 2, 3])
    assert found["head"].tolist() == [[0, 1, 0]]
    assert found["first_word"].tolist() == [[1, 0, 1]]
    assert found["first_two_words"].tolist() == [[1, 0, 0]]


def test_products_without_titles_are_not_alike(titles):
    assert not any(values.any() for values in measured(titles, [4], [0, 5]).values())


def test_either_side_may_be_empty(titles):
    assert measured(titles, [], [0, 1])["words"].shape == (0, 2)
    assert measured(titles, [0], [])["head"].shape == (1, 0)
