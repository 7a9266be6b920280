import numpy as np
import pytest

import goeswith
from goeswith import paper
from goeswith.detection import Detected
from tests.completion.shops import TITLES, habits
from tests.shops import make_shop

BASKETS = habits(TITLES, [["torch", "cells"], ["pen", "ink"]])
BUNDLES = [(["torch", "cells"], "", None), (["pen", "ink"], "", None), (["kite", "soap"], "", None)]


class LastFirst:
    """Negative scores, and nothing but the protocols."""

    def fit(self, signals):
        return self

    def score(self, query, candidates):
        return candidates - 100.0

    def detect(self, items):
        return [Detected(tuple(np.sort(items)[-2:].tolist()), 0.25)]


@pytest.fixture(scope="module")
def shop():
    customers = [f"c{number % 40}" for number in range(len(BASKETS))]
    return make_shop(TITLES, BASKETS, customers, bundles=BUNDLES)


def test_any_method_that_follows_a_protocol_gets_filters_and_reasons(shop, tmp_path):
    own = LastFirst()
    model = goeswith.Bundler(detector=own, completer=own, ranker=own).fit(shop)
    first, second = model.complete(["kite"], k=2)
    assert (first.item, second.item) == ("socks", "ink")
    assert first.reason.endswith("Box Kite.")
    assert set(model.grow(["pen"], size=3).items) == {"pen", "kite", "socks"}
    assert [s.item for s in model.complete([], intent="fountain pen")] == ["pen"]
    assert [one.bundle.id for one in model.rank(items=["pen", "ink"])] == ["2", "0"]
    assert [len(each) for each in model.ranker.recommend_each([0, None], 1, np.arange(3))] == [1, 1]
    assert model.detect(["teapot", "socks", "kite"])[0].confidence == 0.25
    model.save(tmp_path / "result")
    assert goeswith.load(tmp_path / "result").complete(["pen"])[0].item == "ink"


def test_the_papers_methods_plug_in(shop):
    methods = {
        role: paper.build(task, "itemknn")
        for role, task in (("completer", "completion"), ("ranker", "ranking"))
    }
    model = goeswith.Bundler(**methods).fit(shop)
    assert model.complete(["kite"])[0].item == "soap"
    assert len(model.rank(customer="c1")) > 0
