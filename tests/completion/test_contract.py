import pytest

from goeswith.completion import BlendedCompleter
from tests.completion.contract import CompleterContract


class TestBlendedCompleter(CompleterContract):
    @pytest.fixture
    def method(self):
        return BlendedCompleter()
