import csv
import json

import pytest

import goeswith
from goeswith.annotation.export import HEADERS, export_bundlerec, export_judgements, study_bundles
from goeswith.annotation.labels import Label
from goeswith.annotation.statistics import table_2
from goeswith.data import InputError
from goeswith.evaluation import BundleRec
from goeswith.text import open_encoder
from tests.annotation.studies import TITLES, right_answer


def export(study, out):
    return export_bundlerec(study, study_bundles(study, open_encoder()), out)


def test_the_layout_leads_back_to_the_shops_own_products(scene, tmp_path):
    scene.complete()
    scene.study.run("UPDATE products SET category = 'Home > Pots,Pans [old], New'")
    statistics = export(scene.study, tmp_path / "out")

    read = BundleRec(tmp_path / "out")
    assert [s.items for s in read.sessions] == [s.items for s in scene.study.sessions("batch = 1")]
    for session in read.sessions:
        assert {Label(b.items, b.intent) for b in session.bundles} == {*right_answer(session.items)}
    assert read.catalogue.titles == [TITLES[item] for item in read.catalogue.ids]
    assert set(read.catalogue.categories) == {"Home > Pots, Pans (old), New"}
    assert statistics.bundles == sum(len(session.bundles) for session in read.sessions)
    assert json.loads((tmp_path / "out/statistics.json").read_text())["sessions"] == 8


def test_the_export_names_no_worker_and_runs_no_formula(scene, tmp_path):
    task = scene.pool.start("secret-ticket", "secret-worker", {"country": "secret-country"})
    scene.finish(task, 600, lambda items: [Label(items, "=1+1")])
    scene.pool.give_feedback(task, {"comment": "secret-comment"})
    export(scene.study, tmp_path / "out")
    assert not any("secret" in file.read_text() for file in (tmp_path / "out").iterdir())
    assert "0,'=1+1" in (tmp_path / "out/bundle_intent.csv").read_text()
    assert {
        bundle.intent
        for bundle in goeswith.read(
            products=tmp_path / "out/item_titles.csv", bundles=tmp_path / "out"
        ).bundles
    } == {"=1+1"}


def test_only_an_earlier_export_is_written_over(scene, tmp_path):
    with pytest.raises(InputError, match="no accepted answer"):
        export(scene.study, tmp_path / "out")
    scene.work("first")
    assert export(scene.study, tmp_path / "out").sessions == 4
    scene.complete()
    assert export(scene.study, tmp_path / "out").sessions == 8
    with pytest.raises(InputError, match="holds other files"):
        export(scene.study, tmp_path)


def test_neither_kind_of_export_is_written_over_the_other(scene, tmp_path):
    scene.complete()
    export(scene.study, tmp_path / "labels")
    export_judgements(scene.study, {}, tmp_path / "votes")
    before = {file: file.read_bytes() for file in tmp_path.glob("*/statistics.json")}
    with pytest.raises(InputError, match="another kind"):
        export_judgements(scene.study, {}, tmp_path / "labels")
    with pytest.raises(InputError, match="another kind"):
        export(scene.study, tmp_path / "votes")
    assert len(before) == 2
    assert before == {file: file.read_bytes() for file in before}


def test_a_disputed_session_is_not_exported_as_having_no_bundle(scene_of):
    scene = scene_of(first_batch=4, honeypots=0)
    scene.work("first", answer=lambda items: [Label(items[:2], "tea")])
    scene.work("second", answer=lambda items: [Label(items[1:3], "tea")] * (len(items) > 5))
    short = [s for s in scene.study.sessions("batch = 1") if len(s.items) <= 5]
    assert len(short) == 2
    assert set(study_bundles(scene.study, open_encoder())) == {s.id for s in short}


def test_the_published_data_has_our_headers_and_gives_table_2(shared):
    folder = shared / "data/bundlerec/electronic"
    for name, header in HEADERS.items():
        with (folder / f"{name}.csv").open(encoding="utf-8") as file:
            assert tuple(next(csv.reader(file))) == header
    figures = "888 | 3,499 | 1,145 | 1,750 | 1,422 | 3.52 | 6,165 (0.20%) | 1,750 (0.11%)"
    assert " | ".join(table_2(folder).as_text().values()) == figures
