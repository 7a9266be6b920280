import pytest

from goeswith import Bundler
from tests.shops import make_shop


@pytest.mark.parametrize(
    ("titles", "kind"),
    [
        (["Blue Teapot", "Blue Milk Jug", "Blue Sugar Bowl"], "complement"),
        (["Lunch Bag Fox", "Lunch Bag Owl"], "collection"),
        (["Ash Garden Trowel", "Ash Garden Fork", "Canvas Gloves"], "complement"),
        (["Red Mug", "Blue Mug", "Green Mug", "Teapot"], "collection"),
        (["Nordic Oak Cup", "Fox Mug"], "collection"),
    ],
)
def test_a_collection_is_mostly_one_sort_of_thing(titles, kind):
    shop = make_shop({title: title for title in titles})
    assert Bundler().fit(shop).describe(titles).kind == kind
