"""Every published method passes its task's suite, with settings that suit a shop this small."""

import pytest

from goeswith import paper
from tests.completion.contract import CompleterContract
from tests.ranking.contract import RankerContract

QUICK = {"learning_rate": 0.02, "epochs": 25, "batch": 256, "hidden": 32}
CHANGES = {"tsf": {"epochs": 10, "layers": 1, "batch": 128}, "dam": {"batch": 128, "epochs": 40}}


def quick(task, request):
    if paper.needs_torch(request.param):
        request.getfixturevalue("torch")
    return paper.build(task, request.param, **(QUICK | CHANGES.get(request.param, {})))


class TestCompletion(CompleterContract):
    @pytest.fixture(params=paper.METHODS["completion"])
    def method(self, request):
        return quick("completion", request)


class TestRanking(RankerContract):
    @pytest.fixture(params=paper.METHODS["ranking"])
    def method(self, request):
        return quick("ranking", request)
