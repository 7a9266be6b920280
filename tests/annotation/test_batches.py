from itertools import combinations

import numpy as np
import pytest
from PIL import Image

from goeswith.annotation.batches import later_batches, open_batch
from goeswith.annotation.complements import PairFeatures
from goeswith.annotation.creation import Sample, create_study
from goeswith.annotation.pairs import can_steer, label_pair, next_pair, pairs_of
from goeswith.annotation.settings import Settings
from goeswith.annotation.study import Study
from goeswith.data import InputError
from tests.annotation.studies import TITLES, right_answer
from tests.shops import make_shop

COLOURS = ("Red", "Blue", "Green", "White", "Black")


def test_the_five_features(tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (2, 32, 32), np.uint8)
    for name, pixels in (("a.png", noise[0]), ("b.webp", noise[0]), ("c.png", noise[1])):
        Image.fromarray(pixels).save(tmp_path / name, lossless=True)
    (tmp_path / "d.png").write_text("not a picture")
    shop = make_shop(
        dict.fromkeys("abcd", ""),
        ["abcd"],
        categories=["Home > Kitchen > Tea > Pots", "Home > Kitchen > Cups", "Garden", ""],
        images=["a.png", "b.webp", "c.png", "d.png"],
    )
    create_study(tmp_path / "study", shop, Sample(), Settings(), images=tmp_path)
    with Study(tmp_path / "study") as study:
        alike, unlike, unknown = PairFeatures(study)([("a", "b"), ("a", "c"), ("a", "d")])
    assert alike.tolist() == [0, 2, 2 / 5, 1.5, 2]
    assert unlike[0] > 16
    assert unlike[1:].tolist() == [0, 0, 2.5, 0]
    assert np.isnan(unknown[0])


def test_the_tree_steers_a_batch_to_the_planted_complements(scene_of):
    study = scene_of(sessions=140).study
    for pair in combinations(TITLES, 2):
        label_pair(study, pair, bool(right_answer(pair)))
    waiting = study.sessions("batch IS NULL AND NOT honeypot")
    holding = {session.id for session in waiting if right_answer(session.items)}
    assert len(holding) + 3 < len(waiting)

    batch = open_batch(study, len(holding) + 3)
    assert (batch.flagged, batch.tree["pairs"], batch.tree["f1"]) == (len(holding), 80, 1)
    opened = {session.id for session in study.sessions("batch = 2 AND wanted = 3")}
    assert len(opened - holding) == 3
    assert holding < opened
    assert later_batches(study) == [batch]


def test_a_shop_without_categories_is_steered_by_its_product_types(tmp_path):
    titles = [f"{colour} {thing}" for thing in ("Mug", "Teapot") for colour in COLOURS]
    shop = make_shop({title: title for title in titles}, list(combinations(titles, 2)))
    create_study(tmp_path, shop, Sample(first_batch=5, honeypots=0), Settings())
    with Study(tmp_path) as study:
        assert can_steer(study)
        for first, second in combinations(titles, 2):
            label_pair(study, (first, second), ("Mug" in first) != ("Mug" in second))
        open_batch(study, 10)
        mugs = [sum("Mug" in item for item in s.items) for s in study.sessions("batch = 2")]
    assert mugs == [1] * 10


def test_without_labels_only_an_unsteered_batch_opens(scene_of):
    study = scene_of(sessions=12).study
    with pytest.raises(InputError, match="has 0 and 0"):
        open_batch(study)
    assert open_batch(study, steer=False).sessions == 4
    with pytest.raises(InputError, match="already in a batch"):
        open_batch(study, steer=False)


def test_a_tree_with_nothing_to_go_on_is_refused(scene_of):
    study = scene_of(sessions=12).study
    study.run("UPDATE products SET category = '' WHERE id > '001'")
    study.record("types", {})
    for pair in combinations(sorted(study.products)[2:], 2):
        label_pair(study, pair, bool(right_answer(pair)))
    with pytest.raises(InputError, match="do not differ"):
        open_batch(study)


def test_a_batch_that_is_asked_for_twice_at_once_opens_once(scene_of, monkeypatch):
    study = scene_of(sessions=20).study

    def overtaken(study, waiting):
        open_batch(study, 3, steer=False)
        return [], None

    monkeypatch.setattr("goeswith.annotation.batches._flag", overtaken)
    assert [open_batch(study, 3)] == later_batches(study)
    assert study.waiting == 9


def test_a_stored_batch_that_took_no_session_is_passed_over(scene_of):
    study = scene_of(sessions=20).study
    second = open_batch(study, 3, steer=False)
    study.record("batches", [*study.fact("batches"), {"number": 3, "sessions": 3, "among": 12}])
    assert later_batches(study) == [second]
    third = open_batch(study, 5, steer=False, number=3)
    assert (later_batches(study), study.waiting) == ([second, third], 4)


def test_the_owner_is_shown_every_pair_once_and_complements_early(scene):
    scene.complete()
    shown = []
    while pair := next_pair(scene.study):
        shown.append(pair)
        label_pair(scene.study, pair, bool(right_answer(pair)))
    opened = scene.study.sessions("batch = 1")
    assert sorted(shown) == sorted({pair for s in opened for pair in pairs_of(s.items)})
    assert sum(bool(right_answer(pair)) for pair in shown[:10]) == 5
