import pytest

from goeswith.review import Review, edit
from tests.review.corner_shop import discover


@pytest.fixture
def review(tmp_path):
    discover(tmp_path)
    return Review.open(tmp_path)


@pytest.fixture
def change(review):
    """Change one bundle, and return it as it then is."""

    def change(id_, seen=None, **values):
        edit(review.run, [id_], values, seen)
        return review.refreshed()[id_]

    return change
