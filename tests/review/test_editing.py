from concurrent.futures import ThreadPoolExecutor

import pytest

from goeswith import Bundler, InputError, UnknownIdError
from goeswith.review import ConflictError, Review, create, edit
from tests.review.corner_shop import (
    DOG_ID,
    GARDEN,
    GARDEN_ID,
    TEA,
    TEA_ID,
    WRITING_ID,
    corner_shop,
    discover,
)


def test_a_new_list_is_all_proposed(review):
    assert {entry.id for entry in review.offered} == {TEA_ID, GARDEN_ID, WRITING_ID, DOG_ID}
    assert review.bundles("approved", "rejected") == []


def test_changing_products_changes_evidence_and_price_but_not_the_id(review, change):
    assert (review[TEA_ID].evidence.orders, review[TEA_ID].price.regular) == (40, 30)
    grown = change(TEA_ID, add=["tray"])
    assert (grown.id, grown.evidence.orders, grown.price.regular) == (TEA_ID, 0, 40)
    assert grown.idea
    shrunk = change(TEA_ID, remove=["tray", "jug"])
    assert (shrunk.items, shrunk.evidence.orders, shrunk.idea) == (("pot", "bowl"), 40, False)


def test_a_suggested_name_follows_the_products_until_it_is_approved_or_replaced(review, change):
    assert change(GARDEN_ID, items=["pot", "tray"]).name != review[GARDEN_ID].name
    approved = change(DOG_ID, status="approved")
    assert change(DOG_ID, items=["pot", "pen"]).name == approved.name
    change(TEA_ID, name="  High   Tea ")
    assert change(TEA_ID, remove=["jug"]).name == "High Tea"
    assert change(TEA_ID, name=None).name != "High Tea"


def test_an_own_price_moves_the_break_even_and_goes_with_its_products(change):
    priced = change(TEA_ID, price=20)
    assert (priced.price.suggested, priced.price.break_even, priced.own_price) == (20, 20, True)
    assert not change(TEA_ID, add=["tray"]).own_price


@pytest.mark.parametrize(
    ("values", "error"),
    [
        ({"remove": ["trowel"]}, InputError),
        ({"add": [str(number) for number in range(11)]}, InputError),
        ({"add": ["spade"]}, UnknownIdError),
        ({"remove": ["spade"]}, UnknownIdError),
        ({"status": "live"}, InputError),
        ({"price": float("nan")}, InputError),
        ({"name": " "}, InputError),
        ({"name": "bell\a"}, InputError),
        ({"intent": "x" * 201}, InputError),
    ],
)
def test_a_refused_change_leaves_nothing_behind(review, change, values, error):
    with pytest.raises(error):
        change(GARDEN_ID, **{"status": "approved"} | values)
    assert review.refreshed().decisions == {}


def test_several_bundles_change_together_or_not_at_all(review):
    with pytest.raises(UnknownIdError, match="nonesuch"):
        edit(review.run, [TEA_ID, "nonesuch"], {"status": "approved"})
    assert review.refreshed().bundles("approved") == []


def test_two_people_keep_each_others_changes_and_hear_of_a_clash(change):
    change(TEA_ID, seen=0, name="First", add=["tray"])
    both = change(TEA_ID, seen=0, status="approved", remove=["jug"])
    assert (both.name, both.status, both.items) == ("First", "approved", ("pot", "bowl", "tray"))
    for clash in ({"name": "Second"}, {"items": TEA}, {"status": "rejected"}):
        with pytest.raises(ConflictError):
            change(TEA_ID, seen=0, **clash)
    assert change(TEA_ID, seen=0, status="approved").name == "First"
    assert change(TEA_ID, seen=both.revision, name="Second").name == "Second"


def test_simultaneous_changes_all_count(review, change):
    added = [str(number) for number in range(8)]
    with ThreadPoolExecutor(len(added)) as pool:
        list(pool.map(lambda item: change(TEA_ID, seen=0, add=[item]), added))
    assert set(review.refreshed()[TEA_ID].items) == {*TEA, *added}


def test_building_never_doubles_a_bundle_or_takes_an_edited_ones_id(review, change):
    assert create(review.run, GARDEN[::-1], {"status": "approved"}) == GARDEN_ID
    change(GARDEN_ID, add=["tray"])
    again = create(review.run, GARDEN, {})
    now = review.refreshed()
    assert (len(now[GARDEN_ID].items), now[again].items) == (3, GARDEN)
    assert now[again].name != now[GARDEN_ID].name


def test_what_is_rejected_is_never_suggested(review, change):
    def suggested(now):
        return (
            GARDEN_ID in [one.bundle.id for one in now.rank(items=["trowel"])],
            "gloves" in [one.item for one in now.complete(["trowel"], 3)],
            GARDEN_ID in [entry.id for entry in now.detect([*GARDEN, "pen", "ink"])],
        )

    assert suggested(review) == (True, True, True)
    change(GARDEN_ID, status="rejected")
    assert suggested(review.refreshed()) == (False, False, False)


def test_an_idea_is_offered_only_once_approved(review, change):
    idea = create(review.run, ["tray", "pen"], {})
    assert idea not in review.refreshed().candidates
    change(idea, status="approved")
    assert idea in [one.bundle.id for one in review.refreshed().rank(items=["tray"])]


def test_a_supplied_bundle_can_be_rejected(tmp_path):
    discover(tmp_path, corner_shop(bundles=[(TEA[:2], "tea", None), (GARDEN, "digging", None)]))
    review = Review.open(tmp_path)
    assert {one.bundle.id for one in review.rank()} == {"0", "1"}
    edit(review.run, ["0"], {"status": "rejected"})
    assert [one.bundle.id for one in review.refreshed().rank()] == ["1"]


def test_a_model_saved_from_python_can_be_reviewed(tmp_path):
    Bundler().fit(corner_shop()).save(tmp_path)
    assert Review.open(tmp_path)[TEA_ID].price.regular == 30
