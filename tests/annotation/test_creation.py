import json
import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from goeswith.annotation.creation import Sample, create_study
from goeswith.annotation.images import adopt_image
from goeswith.annotation.judging import create_judging
from goeswith.annotation.pairs import can_steer
from goeswith.annotation.progress import progress
from goeswith.annotation.sampling import length_group
from goeswith.annotation.settings import Settings
from goeswith.annotation.study import FILE, Study
from goeswith.annotation.tasks import Pool, new_ticket
from goeswith.annotation.verdicts import change_settings
from goeswith.data import Catalogue, GoeswithError, InputError
from tests.annotation.studies import themed_shop
from tests.shops import make_shop

LETTERS = {letter: letter.upper() for letter in "abcdef"}


def drawn(folder, shop, seed=0, **sample):
    create_study(folder, shop, Sample(**sample), Settings(seed=seed))
    with Study(folder) as study:
        return study.sessions()


def spelled(sessions):
    return sorted("".join(session.items) for session in sessions)


def test_each_batch_is_even_over_the_length_groups(tmp_path):
    sessions = drawn(tmp_path, themed_shop(), sessions=40, first_batch=12, honeypots=8)
    assert all(2 <= len(session.items) <= 10 for session in sessions)
    counts = Counter((s.honeypot, s.batch, length_group(len(s.items))) for s in sessions)
    for group in range(4):
        assert counts[True, None, group] == 2
        assert (counts[False, 1, group], counts[False, None, group]) == (3, 7)


def test_honeypots_leave_a_scarce_length_to_the_workers(tmp_path):
    shop = make_shop(LETTERS, ["ab", "bc", "cd", "de", "abcdef"])
    sessions = drawn(tmp_path, shop, honeypots=2)
    assert [len(session.items) for session in sessions if session.honeypot] == [2, 2]


def test_the_seed_decides_the_sample(tmp_path):
    first, again, other = (
        drawn(tmp_path / name, themed_shop(), seed, sessions=8)
        for name, seed in (("a", 1), ("b", 1), ("c", 2))
    )
    assert first == again != other


def test_a_small_shop_gives_what_it_has_once_each(tmp_path):
    sessions = drawn(tmp_path, make_shop(LETTERS, ["ab", "ba", "c", "abcd", "ef"]))
    assert spelled(sessions) == ["ab", "abcd", "ef"]
    assert sum(session.honeypot for session in sessions) == 1


def test_a_customers_day_is_one_session_and_guests_stay_apart(tmp_path):
    baskets, buyers = ["a", "ba", "c", "de", "ef", "af"], ["x", "x", "x", None, None, "x"]
    shop = make_shop(LETTERS, baskets, buyers, [0, 0, 0, 0, 0, 1])
    sessions = drawn(tmp_path, shop, by="customer-day")
    assert spelled(sessions) == ["abc", "af", "de", "ef"]
    assert len({session.shopper for session in sessions}) == 3


def test_the_window_includes_both_of_its_days(tmp_path):
    shop = make_shop(LETTERS, ["ab", "bc", "cd", "de"], days=range(4))
    sessions = drawn(tmp_path, shop, since=date(2025, 1, 2), until=date(2025, 1, 3))
    assert spelled(sessions) == ["bc", "cd"]


@pytest.mark.parametrize(
    ("baskets", "days", "sample", "message"),
    [
        (["a", "b"], None, {}, "No order has 2 to 10"),
        (["ab"], None, {"since": date(2025, 1, 1)}, "needs dates"),
        (["ab"], [0], {"since": date(2026, 1, 1)}, "from 2025-01-01 to 2025-01-01"),
        (["ab"], [0], {"by": "customer-day"}, "needs customers"),
        (["ab", "cd"], None, {"honeypots": 2}, "leave none"),
    ],
)
def test_what_cannot_be_sampled_is_explained(tmp_path, baskets, days, sample, message):
    with pytest.raises(InputError, match=message):
        drawn(tmp_path / "study", make_shop(LETTERS, baskets, days=days), **sample)
    assert not list(tmp_path.iterdir())


def test_a_study_is_never_written_over(scene):
    scene.work("first")
    with pytest.raises(InputError, match="not empty"):
        drawn(scene.study.folder, themed_shop())
    assert len(scene.study.answers()) == 4


def test_a_study_holds_no_customer(tmp_path):
    shop = themed_shop()
    drawn(tmp_path, shop)
    stored = (tmp_path / FILE).read_bytes()
    assert b"example.com" not in stored
    assert not any(str(digest).encode() in stored for digest in shop.customers.digests)


def test_untitled_products_are_counted_for_the_owner(tmp_path, cli):
    (tmp_path / "orders.csv").write_text("order,sku,title\n1,A1,Teapot\n1,B2,\n1,C3,Cup\n")
    items = [{"id": "A1", "title": "A1"}, {"id": "Tea", "title": "Tea"}, {"id": "B2"}]
    listed = {"format": 1, "bundles": [{"id": "b", "items": items}]}
    (tmp_path / "bundles.json").write_text(json.dumps(listed))
    done = cli("annotate", "new", tmp_path / "orders.csv", "--out", tmp_path / "labelling")
    assert "see as ids: 1 (e.g. B2)" in done.stderr
    catalogue = Catalogue.of(["A1"], titles=["Teapot"])
    for name, known, untitled in (("bare", None, ["A1", "B2"]), ("known", catalogue, ["B2"])):
        create_judging(tmp_path / name, tmp_path, 0, Settings(kind="judge"), known)
        with Study(tmp_path / name) as study:
            assert (progress(study).untitled, study.products["B2"].title) == (untitled, "B2")


@pytest.mark.parametrize("name", [".", "missing", "missing/bundles.json"])
def test_judging_a_wrong_folder_is_explained(tmp_path, name):
    with pytest.raises(InputError, match="neither a result folder"):
        create_judging(tmp_path / "study", tmp_path / name, None, Settings(kind="judge"))


def test_only_pictures_inside_the_images_folder_are_taken(tmp_path):
    source, target = tmp_path / "shop", tmp_path / "images"
    source.mkdir()
    for file in (source / "pot.PNG", source / "orders.csv", tmp_path / "private.png"):
        file.write_bytes(file.name.encode())
    (source / "link.png").symlink_to(tmp_path / "private.png")
    refused = ["orders.csv", "../private.png", str(tmp_path / "private.png"), "link.png", "no.png"]
    for image in [*refused, f"file://{source}/pot.PNG", "javascript:x.png", "\0.png"]:
        assert adopt_image(image, source, target) == ""
    assert (target / adopt_image("pot.PNG", source, target)).read_bytes() == b"pot.PNG"
    assert adopt_image("https://example.com/a", source, target) == "https://example.com/a"


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(Path(__file__).parent / "format_1", tmp_path / "stored")


def test_format_1_opens(stored):
    with Study(stored) as study:
        now = progress(study)
    assert (now.sessions, now.answers, now.verdicts["rushed"]) == (8, 4, 1)
    assert [task.code for task in now.tasks] == ["4505F973", "4BFA5006"]


def test_format_1_can_be_carried_on(stored):
    with Study(stored) as study:
        before, pool = study.answers(), Pool(study)
        change_settings(study, completion_code="NEW")
        assert pool.start(new_ticket(), "late", {})
        assert [task.code for task in progress(study).tasks] == ["NEW", "4505F973", "4BFA5006"]
        assert study.answers() == before
        assert can_steer(study)


def test_a_newer_format_is_refused(stored):
    with closing(sqlite3.connect(stored / FILE)) as db:
        db.execute("PRAGMA user_version = 2")
    with pytest.raises(InputError, match=r"format 2.*upgrade"):
        Study(stored)


def test_other_folders_are_refused(tmp_path):
    with pytest.raises(InputError, match="is not a study"):
        Study(tmp_path)
    (tmp_path / FILE).write_text("something else entirely")
    with pytest.raises(GoeswithError, match="not a database"):
        Study(tmp_path)
