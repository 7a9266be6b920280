import numpy as np
import pytest

from goeswith.signals import Signals
from goeswith.signals.pairs import TitlePairs, pairs_of
from tests.shops import make_shop


def titles_of(texts, **products):
    return Signals(make_shop({str(n): text for n, text in enumerate(texts)}, **products)).titles


def measured(titles, items):
    values = TitlePairs(titles).among(np.array(items))
    return dict(zip(TitlePairs.MEASURES, values.T, strict=True))


def test_cosines_are_those_of_the_title_matrices():
    titles = titles_of(
        ["Acme Red Teapot", "Acme Red Mug", "Bolt Blue Teapot", "Acme Tent", ""],
        categories=["Kitchen > Tea", "Kitchen > Cups", "Kitchen > Tea", "Outdoors", ""],
    )
    items = [4, 2, 0, 1]
    found = measured(titles, items)
    matrices = {"words": titles.words, "letters": titles.letters, "category": titles.categories}
    for name, matrix in matrices.items():
        cosines = (matrix[items] @ matrix[items].T).toarray()
        assert found[name] == pytest.approx(cosines[pairs_of(4)], abs=1e-6)


@pytest.mark.parametrize(
    ("measure", "title", "matching", "other"),
    [
        ("head", "Red Teapot", "Blue Teapot", "Red Mug"),
        ("sort", "Red Mug", "Blue Teacup", "Red Tent"),
        ("family", "Red Mug", "Dinner Plate", "Red Tent"),
        ("other_family", "Red Mug", "Red Tent", "Dinner Plate"),
        ("first_word", "Acme Red Mug", "Acme Tent", "Bolt Red Mug"),
        ("first_two_words", "Acme Red Mug", "Acme Red Tent", "Acme Mug"),
        ("model", "Nikon D600 Camera", "Battery for D600", "Battery for D800"),
        ("mention", "Nikon Camera", "Strap for a Camera", "Nikon Strap"),
        ("wearer", "Women's Boots", "Ladies Scarf", "Men's Boots"),
        ("other_wearer", "Women's Boots", "Men's Boots", "Walking Boots"),
        ("main_use", "Teapot", "Sugar Bowl", "Hammer"),
        ("side_use", "Teapot", "Napkin", "Hammer"),
        ("any_use", "Skirt", "Necklace", "Hammer"),
    ],
)
def test_each_match(measure, title, matching, other):
    titles = titles_of([title, matching, other])
    assert measured(titles, [0, 1, 2])[measure][:2].tolist() == [1, 0]
    assert measured(titles, [1, 0])[measure].tolist() == [1]


def test_products_without_titles_are_not_alike():
    assert not TitlePairs(titles_of(["Teapot", "", ""])).among(np.arange(3)).any()
