from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from goeswith import Bundler, InputError, UnknownIdError
from goeswith.policy import ConflictError
from goeswith.review import Review, create, edit, restock, set_rules
from tests.review.corner_shop import (
    DOG,
    DOG_ID,
    GARDEN,
    GARDEN_ID,
    TEA,
    TEA_ID,
    WRITING,
    WRITING_ID,
    corner_shop,
    discover,
    offered,
)


def test_a_new_list_is_all_proposed(review):
    assert set(offered(review)) == {TEA_ID, GARDEN_ID, WRITING_ID, DOG_ID}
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


def test_an_own_price_moves_the_break_even_and_stays_marked_when_products_change(change):
    priced = change(TEA_ID, price=20)
    assert (priced.price.suggested, priced.price.break_even, priced.own_price) == (20, 20, True)
    grown = change(TEA_ID, add=["tray"])
    assert (grown.price.suggested, grown.own_price, grown.price_stale) == (20, True, True)
    assert not change(TEA_ID, price=20).price_stale


@pytest.mark.parametrize(
    ("typed", "price"),
    [("9,99", 9.99), ("9.5", 9.5), (" 12 € ", 12), ("$1,299.00", 1299), ("1.299,5", 1299.5),
     ("1 299", 1299), (",5", 0.5), ("Rs. 250", 250)],
)  # fmt: skip
def test_a_price_is_read_as_it_was_typed(change, typed, price):
    assert change(TEA_ID, price=typed).price.suggested == price


@pytest.mark.parametrize("typed", ["4.555", "1,299", "0", "-3", "9,9,9", "1.299.00", "free", "1e3"])
def test_an_unclear_price_is_refused(change, typed):
    with pytest.raises(InputError):
        change(TEA_ID, price=typed)


def test_a_bundle_can_be_priced_although_its_products_are_not(tmp_path):
    discover(tmp_path, corner_shop(prices=np.full(50, np.nan)))
    edit(Review.open(tmp_path).run, [TEA_ID], {"price": 12, "status": "approved"})
    price = Review.open(tmp_path)[TEA_ID].price
    assert (price.suggested, price.regular, price.saving) == (12, None, None)


def test_no_two_of_the_owners_bundles_have_the_same_products(review, change):
    change(GARDEN_ID, status="approved")
    with pytest.raises(ConflictError, match="just these products"):
        change(DOG_ID, items=GARDEN)
    change(GARDEN_ID, status="rejected")
    change(DOG_ID, items=GARDEN)
    with pytest.raises(ConflictError, match="just these products"):
        change(GARDEN_ID, status="approved")
    change(DOG_ID, items=TEA)
    assert TEA_ID not in review.refreshed()


def test_building_never_overwrites_a_decision_or_takes_a_name_in_use(tmp_path, review, change):
    approved = change(TEA_ID, status="approved")
    change(DOG_ID, status="rejected")
    for items in (TEA, DOG):
        with pytest.raises(ConflictError):
            create(review.run, items, {"name": "Built", "intent": "building"})
    assert create(review.run, GARDEN, {"name": approved.name}) == GARDEN_ID
    assert create(review.run, WRITING, {}) == WRITING_ID
    discover(tmp_path, corner_shop(times=(40, 0, 0, 0)))
    now = Review.open(tmp_path)
    assert now[TEA_ID].name == approved.name != now[GARDEN_ID].name
    assert {GARDEN_ID, WRITING_ID} <= {entry.id for entry in now.bundles()}


def test_build_keeps_to_rejections_and_bans(review, change):
    assert set(review.build(["trowel"], 2).items) == set(GARDEN)
    change(GARDEN_ID, status="rejected")
    set_rules(review.run, {"ban_products": ["jug"]})
    now = review.refreshed()
    assert "gloves" not in now.build(["trowel"], 2).items
    assert "jug" not in now.build(["pot"], 3).items
    for items, words in ((["jug"], "banned"), (GARDEN, "rejected")):
        with pytest.raises(InputError, match=words):
            now.build(items, 2)


def test_detect_answers_with_the_owners_bundles(review, change):
    def detected(*cart):
        return [(entry.id, entry.name) for entry in review.refreshed().detect(cart)]

    change(TEA_ID, status="approved", name="High Tea")
    assert detected(*TEA, "tray") == [(TEA_ID, "High Tea")]
    change(TEA_ID, add=["pen"])
    assert (detected(*TEA), detected(*TEA, "pen")) == ([], [(TEA_ID, "High Tea")])
    restock(review.run, {"jug": 0})
    assert all("jug" not in e.items for e in review.refreshed().detect([*TEA, "pen"]))
    restock(review.run, {"jug": 1})
    change(TEA_ID, status="rejected")
    assert detected(*TEA, "tray") == []


def test_search_sees_through_plurals_accents_and_apostrophes(tmp_path):
    discover(tmp_path, corner_shop(titles={"tray": "Children’s Café Berry Knife"}))
    review = Review.open(tmp_path)
    for words in ("children's", "childrens cafe", "berries", "KNIVES"):
        assert [product.id for product in review.find_products(words)] == ["tray"]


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
    assert review.refreshed().model.policy.decisions.bundles == {}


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
    assert idea not in offered(review.refreshed())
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
