import pytest

from goeswith.ranking import BlendedRanker
from tests.ranking.contract import RankerContract


class TestBlendedRanker(RankerContract):
    @pytest.fixture
    def method(self):
        return BlendedRanker()
