from dataclasses import replace

import pytest

import goeswith
from goeswith import InputError, Slot
from goeswith.batch import for_customers
from goeswith.review import Review, create, edit, restock
from tests.review.corner_shop import TEA_ID, corner_shop, discover

POT, SIDE = Slot(("pot",)), Slot(("jug", "bowl", "tray"), "Tea Thing")


@pytest.fixture
def deal(review):
    return create(review.run, [POT, SIDE], {"status": "approved", "name": "Tea Deal"})


def test_a_deal_has_slots_evidence_and_one_concrete_set(review, deal):
    entry = review.refreshed()[deal]
    assert (entry.shape, entry.slots, entry.evidence.orders) == ("choice", (POT, SIDE), 40)
    assert (len(entry.items), entry.contents) == (2, "Regency Teapot + any Tea Thing")
    saved = entry.to_json()
    assert [slot["label"] for slot in saved["slots"]] == ["Regency Teapot", "Tea Thing"]
    assert type(entry).from_json(saved).options == entry.options


def test_a_deal_stays_on_sale_while_each_slot_can_be_filled(review, deal):
    restock(review.run, {"jug": 0, "bowl": 0})
    shown = review.refreshed().storefront[deal]
    assert (shown.items, shown.options, shown.price.suggested) == (("pot", "tray"),) * 2 + (17.99,)
    restock(review.run, {"tray": 0})
    assert review.refreshed()[deal].unavailable == SIDE.items
    assert review.refreshed().storefront.rank() == []


def test_a_deal_keeps_its_id_and_price_when_an_option_leaves_the_shop(tmp_path, deal):
    discover(tmp_path, corner_shop(without=["jug"]), rules={"discount": 0.5})
    shown = goeswith.load(tmp_path).for_shoppers()[deal]
    assert (shown.options, shown.price.suggested) == (("pot", "bowl", "tray"), 17.99)


def test_a_cart_is_told_what_it_holds_and_what_it_lacks(review, deal):
    shopper = review.refreshed().storefront
    (found,) = shopper.detect(["tray", "pot", "pen"])
    assert (found.id, found.items) == (deal, ("pot", "tray"))
    (step,) = shopper.next_steps(["pot", "pen"])
    assert (step.add, step.saving) == (SIDE.items, 2.01)
    assert step.reason == "Add any Tea Thing to get “Tea Deal” and save 2.01."
    assert shopper.rank(items=["pot"])[0].reason == step.reason
    best = shopper.complete(["tray"])[0]
    assert (best.item, best.reason) == ("pot", "Completes “Tea Deal”, which saves 2.01.")
    assert shopper.next_steps(["pot", "jug"]) == shopper.next_steps(["pen"]) == []


def test_a_pick_needs_different_products(review):
    id_ = create(review.run, [Slot(("0", "1", "2", "3"), "Sundry", pick=3)], {"status": "approved"})
    shopper = review.refreshed().storefront
    assert (shopper[id_].shape, shopper[id_].offer()) == ("pick", "3 for 26.99")
    assert shopper.detect(["0", "1"]) == []
    assert shopper.next_steps(["0", "1"])[0].add == ("2", "3")


def test_an_offer_with_surcharges_is_not_worded_as_the_whole_price(review, deal):
    id_ = create(review.run, [Slot(("0", "1", "2", "3"), "Sundry", pick=3)], {})
    now, terms = review.refreshed(), {"base": 20.0, "surcharges": {"0": 2.0}}
    offers = [replace(now[i], price=replace(now[i].price, **terms)).offer() for i in (id_, deal)]
    assert offers == ["3 from 20.00", "from 20.00"]


def test_a_fixed_set_is_edited_into_a_deal_and_back(change):
    deal = change(TEA_ID, add=["tray"], slot=2, label="Extra")
    assert (deal.id, deal.shape, deal.slots[2]) == (
        TEA_ID,
        "choice",
        Slot(("bowl", "tray"), "Extra"),
    )
    assert change(TEA_ID, slot=1, quantity=2).price.regular == 40
    assert change(TEA_ID, remove=["bowl"]).shape == "fixed"
    assert change(TEA_ID, slot=1, quantity=1).layout == ()
    for wrong in ({"slot": 9, "pick": 1}, {"slot": 0, "pick": 2}, {"pick": 2}, {"slots": []}):
        with pytest.raises(InputError):
            change(TEA_ID, **wrong)


def test_a_deal_can_have_the_owners_percentage(review, deal):
    edit(review.run, [deal], {"price": "12,5 %"})
    now = review.refreshed()
    assert (now[deal].price.percent, now[deal].price.suggested) == (12.5, 17.5)
    (rows,) = for_customers(now, ["anyone"]).parts
    assert rows[0][-2:] == ("Regency Teapot + any Tea Thing", "12.5% off")


def test_a_rejected_deal_bars_the_sets_within_it(tmp_path, review, deal):
    edit(review.run, [deal], {"status": "rejected"})
    assert Review.open(tmp_path).detect(["pot", "jug"]) == []


@pytest.mark.parametrize("library", ["polars", "pandas"])
def test_the_list_is_a_frame_and_shows_in_a_notebook(tmp_path, review, deal, library):
    edit(review.run, [deal], {"name": "<b>Tea</b>"})
    bundles = goeswith.load(tmp_path).discover()
    frame = bundles.to_frame(library)
    row = list(frame["id"]).index(deal)
    assert (frame["suggested_price"][row], frame["orders"][row]) == (17.99, 40)
    assert list(frame["slots"][row])[1]["titles"][0] == "Regency Milk Jug"
    assert "&lt;b&gt;Tea" in bundles._repr_html_()
