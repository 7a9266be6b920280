import csv
import json
import shutil
from pathlib import Path

import pytest
from filelock import FileLock

from goeswith import bench
from goeswith.bench.study import run_study
from goeswith.bench.study.answers import answer_all
from goeswith.bench.study.cells import Cell, find_domains, plan_cells
from goeswith.bench.study.journal import Figure, Journal
from goeswith.bench.study.published import published_figures
from goeswith.data import InputError
from tests.evaluation.layouts import write_bundlerec, write_pretraining

QUICK = ["apriori", "itemknn"]
BGCN = Cell("ranking", "food", "paper", "bgcn", pretrained=True)


@pytest.fixture
def data(tmp_path):
    return write_bundlerec(tmp_path / "bundlerec" / "food").parent


def results(out):
    with (out / "results.csv").open(encoding="utf-8") as file:
        return [row for row in csv.DictReader(file) if row["metric"] != "seconds"]


def test_an_interrupted_study_resumes_to_the_same_results(data, tmp_path):
    run_study(data, tmp_path / "whole", runs=2, only=QUICK)
    run_study(data, tmp_path / "cut", runs=2, only=QUICK)
    journal, steps = tmp_path / "cut" / "runs.jsonl", []
    journal.write_bytes(journal.read_bytes()[:-20])
    run_study(data, tmp_path / "cut", runs=2, only=QUICK, announce=steps.append)
    assert steps[0].startswith("1 of 1 done")
    assert results(tmp_path / "cut") == results(tmp_path / "whole")


def test_the_command_in_two_processes_gives_the_figures_of_bench(cli, data, tmp_path):
    options = ["--runs", 2, "--only", "itemknn", "--only", "ranking", "--workers", 2]
    assert cli("study", "--data", data, "--out", tmp_path, *options).returncode == 0
    rows = {(row["protocol"], row["metric"]): row for row in results(tmp_path)}
    for protocol in ("paper", "strict", "no-overlap"):
        expected = bench.run("ranking", data, "itemknn", protocol=protocol, runs=2)
        row = rows[protocol, "ndcg@10"]
        assert float(row["mean"]) == pytest.approx(expected.metrics["ndcg@10"], abs=1e-5)
        assert float(row["sd"]) == pytest.approx(expected.sd["ndcg@10"], abs=1e-5)


def test_the_report_shows_its_gaps_and_keeps_names_as_text(browser, data, tmp_path):
    (data / "food").rename(data / "<img src=x>")
    report = run_study(data, tmp_path / "out", runs=2, only=QUICK)
    page = browser.new_page()
    page.goto(report.as_uri())
    assert page.locator("#questions article").count() == 9
    assert page.locator("img").count() == 0
    text = page.inner_text("main")
    assert all(part in text for part in ("of 2 runs", "Not run yet", "no pre-training data"))
    assert "teapot" in (tmp_path / "out" / "patterns.csv").read_text()
    assert json.loads((tmp_path / "out" / "new_bundles.json").read_text())["format"] == 1


def test_pretrained_cells_are_planned_only_where_there_is_a_file(data):
    write_bundlerec(data / "toys")
    write_pretraining(data.parent / "bundlerec_food_pretrain" / "user_item_pretrain.csv")
    cells = list(plan_cells(find_domains(data.parent)))
    assert BGCN in cells
    assert {cell.domain for cell in cells if cell.pretrained} == {"food"}


@pytest.mark.parametrize("method", ["bprmf", "attlist"])
def test_cells_that_share_runs_really_are_the_same(torch, data, method):
    assert Cell("ranking", "food", "strict", method).twin.protocol == "paper"
    paper, strict = (bench.run("ranking", data, method, protocol=p) for p in ("paper", "strict"))
    assert paper.metrics == strict.metrics


@pytest.mark.parametrize(
    ("attlist", "verdict"), [(0.4, "Yes: in 1"), (0.2, "No: in 1"), (0.31, "No clear difference")]
)
def test_answers_follow_the_figures(attlist, verdict):
    table = {
        Cell("ranking", "food", "paper", name): {"ndcg@10": Figure(mean, 0.03, 10)}
        for name, mean in {"attlist": attlist, "dam": 0.3}.items()
    }
    answers = answer_all(table, {"food": 3})
    assert answers[6].verdict.startswith(verdict)
    assert (answers[1].verdict, answers[8].verdict) == ("Needs human judgement", "Not run")


def test_table_5_is_read_with_its_spread():
    assert published_figures(BGCN)["ndcg@10"] == Figure(0.345, 0.06, 10)


def test_a_study_of_format_1_opens(tmp_path):
    path = Path(shutil.copy(Path(__file__).parent / "fixtures" / "runs-format-1.jsonl", tmp_path))
    assert str(Journal(path, {"food": "00"}).figures(BGCN)["ndcg@10"]) == "0.500 ± 0.141"


def test_stored_runs_with_the_authors_settings_stay_apart_from_ours(tmp_path):
    ours = Cell("completion", "food", "paper", "mean-vae")
    lines = {"format": 1, "data": {}}, {"cell": vars(ours), "run": 0, "metrics": {"hr@1": 0.1}}
    (path := tmp_path / "runs.jsonl").write_text("".join(f"{json.dumps(x)}\n" for x in lines))
    Journal(path, {}).add(ours, 0, {"hr@1": 0.4})
    theirs = Cell("completion", "food", "paper", "mean-vae-authors")
    assert [Journal(path, {}).figures(cell)["hr@1"].mean for cell in (theirs, ours)] == [0.1, 0.4]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"format": 2}\n', "newer goeswith"),
        ('{"format": 1, "data": {"food": "ff"}}\n', "other data"),
        ("my notes\nmore", "not a study"),
        ("my notes", "not a study"),
    ],
)
def test_another_file_is_refused_and_left_alone(tmp_path, content, message):
    (path := tmp_path / "runs.jsonl").write_text(content)
    with pytest.raises(InputError, match=message):
        Journal(path, {"food": "00"})
    assert path.read_text() == content


def test_a_mistyped_name_and_a_busy_folder_are_refused(data, tmp_path):
    with pytest.raises(InputError, match="no 'bgnc'"):
        run_study(data, tmp_path, only=["bgnc"])
    with FileLock(tmp_path / ".lock"), pytest.raises(InputError, match="Another study"):
        run_study(data, tmp_path, only=QUICK)
