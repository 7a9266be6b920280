import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import goeswith
from goeswith import InputError, store
from goeswith.demo import write_shop
from goeswith.discovery import Rules
from goeswith.job import Job
from goeswith.policy import Proposals
from goeswith.review import Review, edit, restock
from tests.review.corner_shop import (
    DOG_ID,
    GARDEN,
    GARDEN_ID,
    TEA_ID,
    WRITING,
    WRITING_ID,
    corner_shop,
    discover,
    offered,
)

FORMAT_1 = Path(__file__).parent / "format-1"


def by_id(entries):
    return {entry.id: entry for entry in entries}


def test_approved_and_edited_bundles_are_kept_with_fresh_evidence(tmp_path, change):
    change(TEA_ID, status="approved", name="High Tea", price=25)
    change(DOG_ID, add=["tray"])
    bundles = by_id(discover(tmp_path, corner_shop(times=(55, 40, 40, 40))).bundles)
    tea = bundles[TEA_ID]
    assert (tea.status, tea.name, tea.evidence.orders) == ("approved", "High Tea", 55)
    assert (tea.price.suggested, tea.price.sets_sold) == (25, 55)
    assert bundles[DOG_ID].items == ("lead", "collar", "tray")
    assert len(bundles) == 4
    assert Review.open(tmp_path)[TEA_ID] == tea


def test_an_own_price_can_be_taken_back_after_a_new_run(tmp_path, change):
    change(TEA_ID, price=25)
    discover(tmp_path, rules=Rules(discount=0.5))
    change(TEA_ID, price=None)
    assert Review.open(tmp_path)[TEA_ID].price.suggested == 14.99


def test_a_rejected_bundle_is_not_proposed_again_until_it_is_reopened(tmp_path, change):
    change(GARDEN_ID, status="rejected")
    result = discover(tmp_path)
    assert GARDEN_ID not in by_id([*result.bundles, *result.ideas, *result.dropped])
    assert [entry.id for entry in Review.open(tmp_path).bundles("rejected")] == [GARDEN_ID]
    change(GARDEN_ID, status="proposed")
    assert GARDEN_ID in by_id(Review.open(tmp_path).bundles("proposed"))
    assert GARDEN_ID in by_id(discover(tmp_path).bundles)


def test_a_new_proposal_does_not_take_a_kept_name(tmp_path, review, change):
    change(DOG_ID, name=review[TEA_ID].name.upper())
    names = [entry.name.lower() for entry in discover(tmp_path).bundles]
    assert len(set(names)) == len(names) == 4


def test_only_what_was_not_on_the_last_list_is_new(tmp_path):
    first = discover(tmp_path, corner_shop(times=(40, 40, 40, 0), without=["lead"]))
    assert {entry.trend for entry in first.bundles} == {None}
    trends = {entry.id: entry.trend for entry in discover(tmp_path).bundles}
    assert trends == {TEA_ID: None, GARDEN_ID: None, WRITING_ID: None, DOG_ID: "new"}


@pytest.mark.parametrize("later", [{"early": [GARDEN]}, {"times": (40, 2, 40, 40), "days": None}])
def test_a_bundle_that_sells_much_less_than_it_did_is_fading(tmp_path, change, later):
    change(GARDEN_ID, status="approved")
    bundles = discover(tmp_path, corner_shop(**later)).bundles
    assert [entry.id for entry in bundles if entry.trend == "fading"] == [GARDEN_ID]


def test_a_bundle_that_is_out_of_season_is_not_fading(tmp_path):
    def garden():
        job = Job(tmp_path / "result")
        bundles = job.run(job.read(*write_shop(tmp_path))).bundles
        return next(entry for entry in bundles if "GRD-TRW" in entry.items)

    first = garden()
    assert first.evidence.seasonal
    edit(Review.open(tmp_path / "result").run, [first.id], {"status": "approved"})
    assert garden().trend is None


def test_a_product_that_has_gone_marks_its_bundles(tmp_path, change):
    change(GARDEN_ID, status="approved")
    result = discover(tmp_path, corner_shop(without=["gloves", "ink"]))
    assert by_id(result.dropped)[WRITING_ID].unavailable == ("ink",)
    review = Review.open(tmp_path)
    garden = review[GARDEN_ID]
    assert (garden.status, garden.change) == ("approved", "no longer on sale")
    assert garden.products[1].title == "Garden Gloves"
    assert GARDEN_ID not in offered(review)


def test_a_bundle_whose_products_have_gone_can_be_mended(tmp_path, change):
    change(TEA_ID, status="approved")
    discover(tmp_path, corner_shop(without=["jug", "bowl"]))
    review = Review.open(tmp_path)
    edit(review.run, [TEA_ID], {"add": ["tray"]})
    (mended,) = review.refreshed().bundles("approved")
    assert (mended.items, mended.unavailable) == (("pot", "tray"), ())


def test_an_approval_made_during_a_run_survives_it(tmp_path, change):
    def approve_late(step):
        if step.startswith("Writing"):
            change(DOG_ID, status="approved")

    result = discover(tmp_path, corner_shop(times=(40, 40, 40, 0)), step=approve_late)
    assert DOG_ID not in by_id(result.bundles)
    (kept,) = Review.open(tmp_path).bundles("approved")
    assert (kept.id, kept.evidence.orders) == (DOG_ID, 0)


def test_updated_stock_stands_until_a_run_brings_its_own(tmp_path, review):
    restock(review.run, dict.fromkeys(WRITING, 0))
    assert WRITING_ID not in offered(review.refreshed())
    assert WRITING_ID not in by_id(discover(tmp_path).bundles)
    discover(tmp_path, corner_shop(stock=np.full(50, 9.0)))
    assert WRITING_ID in offered(Review.open(tmp_path))


def test_decisions_and_a_list_of_format_1_open(tmp_path, review):
    shutil.copy(FORMAT_1 / "decisions.sqlite", tmp_path)
    now = review.refreshed()
    assert (now[TEA_ID].status, now[TEA_ID].name) == ("approved", "High Tea")
    assert (now[GARDEN_ID].status, now[WRITING_ID].unavailable) == ("rejected", ("ink",))
    (tea,) = Proposals.loads((FORMAT_1 / "bundles.json").read_bytes(), FORMAT_1).bundles
    assert (tea.id, tea.evidence.orders, tea.price.regular) == (TEA_ID, 40, 30)


def test_newer_decisions_stop_a_run_before_it_replaces_anything(tmp_path, review):
    with closing(sqlite3.connect(tmp_path / "decisions.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="newer goeswith"):
        discover(tmp_path)
    assert store.stamp(tmp_path) == review.run.origin.stamp


def test_damaged_decisions_and_a_newer_list_get_a_sentence(tmp_path, review):
    (tmp_path / "decisions.sqlite").write_text("not a database" * 20)
    with pytest.raises(InputError, match="can't be used"):
        review.refreshed()
    with pytest.raises(InputError, match="newer goeswith"):
        Proposals.loads(json.dumps({"format": 99}).encode(), tmp_path)


def test_rules_last_until_they_are_changed(tmp_path):
    discover(tmp_path, rules={"ban_products": ["ink"], "discount": 0.5})
    for result in (discover(tmp_path), discover(tmp_path, corner_shop(without=["ink"]))):
        assert WRITING_ID not in by_id(result.bundles)
        assert by_id(result.bundles)[TEA_ID].price.suggested == 14.99
    assert WRITING_ID not in by_id(discover(tmp_path).bundles)
    assert WRITING_ID in by_id(Job(tmp_path, forget=True).run(corner_shop()).bundles)


def test_an_approved_price_moves_only_when_the_owner_moves_it(tmp_path, change):
    approved = change(TEA_ID, status="approved").price.suggested
    same = by_id(discover(tmp_path, rules=Rules(discount=0.5)).bundles)[TEA_ID]
    assert (same.price.suggested, same.price_stale) == (approved, False)
    dearer = by_id(discover(tmp_path, corner_shop(prices=np.full(50, 20.0))).bundles)[TEA_ID]
    assert (dearer.price.suggested, dearer.price.regular, dearer.price_stale) == (
        approved,
        60,
        True,
    )
    change(TEA_ID, price=None)
    moved = Review.open(tmp_path)[TEA_ID]
    assert (moved.price.suggested, moved.price_stale) == (29.99, False)


def test_a_price_approved_in_format_1_stays_under_new_rules(tmp_path, review):
    with closing(sqlite3.connect(tmp_path / "decisions.sqlite")) as database, database:
        edit(review.run, [DOG_ID], {"status": "approved"})
        database.execute("DELETE FROM changes WHERE field = 'agreed'")
    for _ in range(2):
        dog = by_id(discover(tmp_path, rules=Rules(discount=0.5)).bundles)[DOG_ID]
        assert dog.price.suggested == review[DOG_ID].price.suggested


def test_an_approved_bundle_that_stops_selling_stays_fading(tmp_path):
    discover(tmp_path, corner_shop(times=(40, 20, 40, 40)))
    edit(Review.open(tmp_path).run, [GARDEN_ID], {"status": "approved"})
    for _ in range(2):
        result = discover(tmp_path, corner_shop(times=(40, 0, 40, 40)))
        assert by_id(result.bundles)[GARDEN_ID].trend == "fading"


def test_loading_and_saving_changes_nothing(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    discover(first, rules={"discount": 0.3, "ban_products": ["ink"]})
    review = Review.open(first)
    edit(review.run, [TEA_ID], {"status": "approved"})
    edit(review.run, [DOG_ID], {"status": "rejected"})
    restock(review.run, {"gloves": 0})

    def standing(folder):
        now = Review.open(folder)
        return [replace(entry, revision=0) for entry in now.bundles()], offered(now)

    before = standing(first)
    for folder in (first, second):
        goeswith.load(first).save(folder)
        assert standing(folder) == before


def test_the_folders_files_follow_decisions_unless_somebody_edited_them(tmp_path, change):
    notes = (tmp_path / "bundles.csv").read_bytes() + b"my own notes"
    (tmp_path / "bundles.csv").write_bytes(notes)
    change(TEA_ID, name="High Tea")
    change(GARDEN_ID, status="rejected")
    for name in ("report.html", "bundles.json"):
        text = (tmp_path / name).read_text()
        assert ("High Tea" in text, GARDEN_ID in text) == (True, False)
    assert (tmp_path / "bundles.csv").read_bytes() == notes


@pytest.mark.parametrize("lost", ["goeswith.json", "model-*", "model-*/0.npy", "report.html"])
def test_the_next_run_mends_a_half_copied_folder(tmp_path, change, lost):
    change(TEA_ID, status="approved", name="High Tea")
    (path,) = tmp_path.glob(lost)
    shutil.rmtree(path) if path.is_dir() else path.unlink()
    assert by_id(discover(tmp_path).bundles)[TEA_ID].name == "High Tea"
    assert Review.open(tmp_path)[TEA_ID].status == "approved"


def test_emptied_or_missing_decisions_are_noticed(tmp_path, change):
    change(TEA_ID, status="approved")
    (tmp_path / "decisions.sqlite").write_bytes(b"")
    for use in (goeswith.load, discover):
        with pytest.raises(InputError, match="is empty"):
            use(tmp_path)
    (tmp_path / "decisions.sqlite").unlink()
    with pytest.raises(InputError, match="is missing"):
        goeswith.load(tmp_path)
    assert by_id(discover(tmp_path).bundles)[TEA_ID].status == "proposed"


def test_the_owners_own_file_stops_a_run_and_is_passed_over_by_save(tmp_path):
    (tmp_path / "bundles.csv").write_text("bundle,item")
    with pytest.raises(InputError, match="choose another folder"):
        discover(tmp_path)
    goeswith.Bundler().fit(corner_shop()).save(tmp_path)
    assert (tmp_path / "bundles.csv").read_text() == "bundle,item"


def test_a_full_disk_is_named_before_anything_is_fitted(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(InputError, match="no space left"):
        discover(tmp_path, step=pytest.fail)


def test_a_bundle_is_said_to_hold_only_on_orders_after_its_choice(tmp_path):
    shop = corner_shop()
    first = discover(tmp_path, replace(shop, orders=shop.orders.split(0.6)[0]))
    assert {entry.evidence.held for entry in first.bundles} == {None}
    tea, before = by_id(discover(tmp_path, shop).bundles)[TEA_ID], by_id(first.bundles)[TEA_ID]
    assert (tea.evidence.held, tea.evidence.later_orders) == (True, 40 - before.evidence.orders)
    assert "Held up: " in (tmp_path / "report.html").read_text()
