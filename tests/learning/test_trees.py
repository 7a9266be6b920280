import json
import subprocess
import sys

import lightgbm
import numpy as np
import pytest

from goeswith.completion import features as completion
from goeswith.detection import pairs, subsets
from goeswith.learning import Group, Trees, boost
from goeswith.learning.settings import Boosting
from goeswith.learning.shipped import FOLDER, nouns_stamp, shipped

DETECTION = {"pairs": pairs.FEATURES, "sets": subsets.FEATURES}
SHIPPED = {
    "completion": {"candidates": completion.FEATURES},
    "detection": DETECTION,
    "detection-lexical": DETECTION,
}


def test_trees_score_as_lightgbm_does():
    rng = np.random.default_rng(0)
    table = np.vstack([rng.normal(size=(3, 2000)), rng.integers(3, size=(2, 2000))], dtype="f")
    targets = table[0] * table[3] + np.sin(3 * table[1]) - table[4]
    parameters = {"num_leaves": 16, "max_bin": 63, "verbosity": -1, "num_threads": 1}
    model = lightgbm.train(parameters, lightgbm.Dataset(table.T, targets), 30)
    trees = Trees(**json.loads(json.dumps(Trees.of(model.dump_model()).state())))
    np.testing.assert_allclose(trees(table), model.predict(table.T), atol=2e-3)


@pytest.mark.parametrize("listwise", [True, False])
def test_boosting_learns_what_the_offsets_lack(listwise):
    tables = np.random.default_rng(0).normal(size=(600, 2, 5)).astype("f")
    best = (tables[:, 0] - tables[:, 1]).argmax(axis=1)
    groups = [Group(t, np.arange(5) == at, 2 * t[0]) for t, at in zip(tables, best, strict=True)]
    trees = boost(["known", "new"], groups[:500], Boosting(60, 0.2, 1, 1), 0, listwise)
    found = [(trees(group.table) + group.offsets).argmax() for group in groups[500:]]
    assert np.mean(found == best[500:]) > 0.7  # the offsets alone find about half


def test_no_examples_give_trees_that_add_nothing():
    assert boost(["a"], [], Boosting(5, 0.1), 0)(np.ones((1, 3), "f")).tolist() == [0, 0, 0]


@pytest.mark.parametrize("name", SHIPPED)
def test_the_shipped_weights_are_not_stale(name):
    """If this fails, run the training script of that task in scripts/."""
    assert json.loads((FOLDER / f"{name}.json").read_bytes())["nouns"] == nouns_stamp()
    assert {role: tuple(trees.features) for role, trees in shipped(name).items()} == SHIPPED[name]


def test_answering_does_not_import_lightgbm():
    program = (
        "import sys, goeswith; from tests.shops import make_shop;"
        "shop = make_shop({'a': 'Teapot', 'b': 'Milk Jug', 'c': 'Tent'}, ['ab'] * 9);"
        "goeswith.Bundler().fit(shop).warm(); assert 'lightgbm' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True, cwd=FOLDER.parents[3])
