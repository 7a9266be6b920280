import json
import re
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest

import goeswith
from goeswith import bench
from goeswith.bench.methods import PairCounts
from goeswith.completion import completer
from goeswith.data import InputError
from goeswith.detection import detector
from goeswith.evaluation import TASKS, Generation, Plan
from tests.completion.contract import CompleterContract
from tests.evaluation.layouts import (
    TITLES,
    sessions,
    write_bundlerec,
    write_generation,
    write_table,
)


class TestPairCounts(CompleterContract):
    @pytest.fixture
    def method(self):
        return PairCounts()


class Guess:
    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)

    def fit(self, signals):
        return self

    def score(self, query, candidates):
        return self.rng.random(len(candidates))


@pytest.fixture
def domains(tmp_path):
    for name in ("food", "toys"):
        write_bundlerec(tmp_path / "bundlerec" / name)
    return tmp_path / "bundlerec"


@pytest.fixture
def export(tmp_path):
    rows = [(s["session"], item, TITLES[item]) for s in sessions() for item in s["items"][:3]]
    rows = [(f"{turn}-{order}", *line) for turn in range(6) for order, *line in rows]
    write_table(tmp_path / "orders.csv", ["order", "item", "title"], rows)
    return tmp_path / "orders.csv"


def test_guessing_scores_as_chance_does_and_the_same_each_time(domains):
    result = bench.run("ranking", domains, Guess, runs=20)
    low, high = result.intervals["hr@10"]
    assert result.metrics["hr@10"] == pytest.approx(0.1, abs=0.04)
    assert low < result.metrics["hr@10"] < high
    assert result.sd["hr@10"] > 0
    assert (result.method, list(result.domains), result.units) == ("Guess", ["food", "toys"], 50)
    assert bench.run("ranking", domains, Guess, runs=20).metrics == result.metrics


def test_the_mean_is_over_domains(tmp_path):
    write_bundlerec(tmp_path / "food")
    write_generation(tmp_path / "toys")
    result = bench.run("completion", tmp_path, Guess)
    each = [domain.metrics["ndcg@10"] for domain in result.domains.values()]
    assert each[0] != each[1]
    assert result.metrics["ndcg@10"] == pytest.approx(np.mean(each))


def test_goeswith_scores_what_a_user_of_the_default_bundler_gets(tmp_path):
    split = Generation(write_generation(tmp_path)).split(Plan(task="completion"))
    model, ids = goeswith.Bundler().fit(split.shop), split.shop.catalogue.ids
    hits = [
        ids[case.targets[0]] in [s.item for s in model.complete(ids.texts(case.query.items))]
        for unit in split.exam.units
        for case in unit
    ]
    scored = bench.run("completion", tmp_path).metrics["hr@10"]
    assert np.mean(hits) - 0.1 <= scored <= np.mean(hits)  # less only where there are ties


@pytest.mark.parametrize(
    ("task", "metric"),
    [*zip(TASKS, ("pair_precision", "hr@5", "recall@5", "grounded", "grounded"), strict=True)],
)
def test_every_task_runs_on_a_shops_own_export(export, task, metric):
    result = bench.run(task, export)
    assert result.units > 0
    assert result.metrics[metric] > 0.3


@pytest.mark.parametrize("task", ["detection", "completion"])
def test_the_shipped_weights_are_never_read_on_bundlerec(domains, tmp_path, monkeypatch, task):
    for module in (detector, completer):
        monkeypatch.setattr(module, "shipped", Mock(side_effect=LookupError))
    assert "learns without them" in bench.run(task, domains / "food").notes[-1]
    with pytest.raises(LookupError):
        bench.run(task, write_generation(tmp_path / "other"))


def test_an_unseen_domain_is_judged_by_what_the_others_taught(tmp_path):
    def labelled(folder, kept):
        """Each session's bundle is its first products: 4 are a theme, and 5 take in a stapler."""
        for file in write_generation(folder).glob("*.jsonl"):
            lines = [json.loads(line) for line in file.read_text().splitlines()]
            for line in lines:
                line["bundles"] = [{"items": line["items"][:kept], "intent": "a theme"}]
            file.write_text("\n".join(map(json.dumps, lines)))
        return folder

    def precision(place, own, taught):
        food, _ = labelled(place / "food", own), labelled(place / "toys", taught)
        return bench.run("detection", food, protocol="unseen-domain").metrics["precision"]

    assert precision(tmp_path / "sound", own=5, taught=5) > 0.7
    assert precision(tmp_path / "other", own=5, taught=4) < 0.3
    with pytest.raises(InputError, match="no `transfer`"):
        bench.run("detection", tmp_path / "sound" / "food", "apriori", protocol="unseen-domain")


def test_the_documented_example_runs(tmp_path, monkeypatch, capsys):
    write_generation(tmp_path / "data" / "bundlerec_generation" / "food")
    monkeypatch.chdir(tmp_path)
    Path("orders.csv").write_text("order,item\n1,TEA-POT\n1,TEA-JUG\n2,TEA-POT\n2,TEA-BWL\n")
    names = {}
    for name in ("tasks.md", "bench.md"):  # the first defines the method that the second scores
        page = (Path(__file__).parents[2] / "docs" / name).read_text(encoding="utf-8")
        exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    assert "hr@10" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("task", "folder", "options", "message"),
    [
        ("sorting", "food", {}, "no task 'sorting'"),
        ("ranking", "food", {"method": "tsf"}, "choose one of goeswith, itemknn"),
        ("ranking", "food", {"protocol": "easy"}, "choose strict or paper or no-overlap"),
        ("ranking", "drink", {}, "no file or folder"),
        ("ranking", "..", {}, "holds neither a data set"),
        ("ranking", ".", {"pretrain": "pairs.csv"}, "belongs to one domain"),
        ("ranking", "food", {"pretrain": "no.csv", "method": "itemknn"}, "no pre-training file"),
    ],
)
def test_bad_arguments_get_one_sentence(domains, task, folder, options, message):
    with pytest.raises(InputError, match=message):
        bench.run(task, domains / folder, **options)


def test_a_shop_too_small_to_judge_says_why(tmp_path):
    write_table(tmp_path / "one.csv", ["order", "item"], [(n, "tea") for n in range(10)])
    with pytest.raises(InputError, match=r"nothing to judge on.*one product"):
        bench.run("completion", tmp_path / "one.csv")


def test_the_command_prints_json_or_a_table(cli, domains):
    command = [
        "bench",
        "detection",
        "--data",
        domains,
        "--method",
        "apriori",
        "--protocol",
        "paper",
    ]
    printed = json.loads(cli(*command, "--runs", 2, "--json").stdout)
    assert (printed["metrics"]["recall"], printed["runs"]) == (1, 2)
    assert re.search(r"recall +(1\.0000 \[1\.000, 1\.000\] *){3}", cli(*command).stdout)
