import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from goeswith import InputError, store
from goeswith.discovery import Rules
from goeswith.review import Proposals, Review, edit
from tests.review.corner_shop import (
    DOG_ID,
    GARDEN,
    GARDEN_ID,
    TEA_ID,
    WRITING,
    WRITING_ID,
    corner_shop,
    discover,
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


def test_a_product_that_has_gone_marks_its_bundles(tmp_path, change):
    change(GARDEN_ID, status="approved")
    result = discover(tmp_path, corner_shop(without=["gloves", "ink"]))
    assert by_id(result.dropped)[WRITING_ID].unavailable == ("ink",)
    review = Review.open(tmp_path)
    garden = review[GARDEN_ID]
    assert (garden.status, garden.change) == ("approved", "no longer on sale")
    assert garden.products[1].title == "Garden Gloves"
    assert GARDEN_ID not in review.candidates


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
    review.restock(dict.fromkeys(WRITING, 0))
    assert WRITING_ID not in review.refreshed().candidates
    assert WRITING_ID not in by_id(discover(tmp_path).bundles)
    discover(tmp_path, corner_shop(stock=np.full(50, 9.0)))
    assert WRITING_ID in Review.open(tmp_path).candidates


def test_decisions_and_a_list_of_format_1_open(tmp_path, review):
    shutil.copy(FORMAT_1 / "decisions.sqlite", tmp_path)
    now = review.refreshed()
    assert (now[TEA_ID].status, now[TEA_ID].name) == ("approved", "High Tea")
    assert (now.status(GARDEN_ID), now[WRITING_ID].unavailable) == ("rejected", ("ink",))
    (tea,) = Proposals.read(FORMAT_1.parent, FORMAT_1.name).bundles
    assert (tea.id, tea.evidence.orders, tea.price.regular) == (TEA_ID, 40, 30)


def test_newer_decisions_stop_a_run_before_it_replaces_anything(tmp_path, review):
    with closing(sqlite3.connect(tmp_path / "decisions.sqlite")) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(InputError, match="newer goeswith"):
        discover(tmp_path)
    assert store.stamp(tmp_path) == review.run.stamp


def test_damaged_decisions_and_a_newer_list_get_a_sentence(tmp_path, review):
    (tmp_path / "decisions.sqlite").write_text("not a database" * 20)
    with pytest.raises(InputError, match="can't be used"):
        review.refreshed()
    (tmp_path / review.run.stamp / "bundles.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(InputError, match="newer goeswith"):
        Review.open(tmp_path)
