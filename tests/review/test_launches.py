from datetime import date

import pytest

from goeswith import UnknownIdError
from goeswith.data import bundle_id
from goeswith.policy import ConflictError, launches_in, sku_of, skus_of
from goeswith.review import launch, undo_launch
from tests.review.corner_shop import DOG_ID, TEA, TEA_ID

DAY = date(2025, 3, 1)


def launches(review):
    return launches_in(review.refreshed().model.policy.decisions)


def test_no_edit_changes_a_sku_and_those_of_its_products_are_still_known(review, change):
    exported = f"BUNDLE-{bundle_id(TEA).upper()}"
    assert sku_of(review[TEA_ID]) == exported
    edited = change(TEA_ID, name="Tea time", price=9, remove=[TEA[0]])
    known = skus_of(edited, review.refreshed().model.policy.decisions)
    assert known == (exported, f"BUNDLE-{bundle_id(TEA[1:]).upper()}")


def test_a_launch_approves_and_keeps_the_terms_of_its_day(review, change):
    change(TEA_ID, price=25)
    launch(review.run, [TEA_ID], DAY)
    assert change(TEA_ID, price=20, remove=[TEA[0]]).status == "approved"
    then = launches(review)[TEA_ID]
    assert (then.day, set(then.entry.items), then.entry.price.suggested) == (DAY, set(TEA), 25)


def test_only_a_named_day_moves_a_launch(review):
    launch(review.run, [TEA_ID], DAY)
    assert launch(review.run, [TEA_ID])[0].day == launches(review)[TEA_ID].day == DAY
    launch(review.run, [TEA_ID], date(2025, 3, 5))
    assert launches(review)[TEA_ID].day == date(2025, 3, 5)
    undo_launch(review.run, [TEA_ID])
    assert launches(review) == {}


def test_one_unknown_or_rejected_bundle_launches_none(review, change):
    change(DOG_ID, status="rejected")
    with pytest.raises(ConflictError):
        launch(review.run, [TEA_ID, DOG_ID])
    with pytest.raises(UnknownIdError):
        launch(review.run, [TEA_ID, "nonesuch"])
    assert launches(review) == {}
