import numpy as np
import pytest

from goeswith.explanation import IntentExplainer, labelled
from goeswith.signals import Signals
from tests.explanation.contract import ExplainerContract, labelled_signals
from tests.shops import make_shop

TEA = ["ORCHARD TEAPOT", "ORCHARD MILK JUG PINK", "ORCHARD SUGAR BOWL"]


def fitted(titles, baskets=(), encoder=None, **more):
    shop = make_shop({str(n): title for n, title in enumerate(titles)}, baskets, **more)
    return IntentExplainer().fit(Signals(shop, encoder))


def explained(titles, baskets=(), **more):
    return fitted(titles, baskets, **more).explain(np.arange(len(titles)))


class TestIntentExplainer(ExplainerContract):
    @pytest.fixture
    def method(self):
        return IntentExplainer()


@pytest.mark.parametrize(
    ("titles", "intent"),
    [
        (TEA, "serving afternoon tea"),
        (["Teekanne Rosen 1 l", "Zuckerdose Rosen"], "serving afternoon tea"),
        (["Sandwich", "Cola"], "having lunch"),
        (["Strap for Nikon Cameras", "SD Card 64GB"], "taking photos"),
        (["Pine Christmas Wreath", "Pine Christmas Garland"], "decorating for Christmas"),
        (["Suede Sandal", "Beach Sandal"], "keeping different sandals to hand"),
        (["Cane Sugar 1kg", "Muscovado Sugar 500g"], "trying different kinds of sugar"),
        (["Orchard Umbrella", "Orchard Mug"], "collecting matching Orchard pieces"),
        (["Claw Hammer", "Lipstick"], "pairing Claw Hammer with Lipstick"),
        (["Catan", "Ticket to Ride"], "pairing Catan with Ticket to Ride"),
        (["", ""], "putting a set together"),
    ],
)
def test_intents_without_labels(titles, intent):
    assert explained(titles).intent == intent


def test_one_product_that_does_not_fit_rules_a_use_out():
    assert "tea" not in explained(["Teapot", "Milk Jug", "Claw Hammer"]).intent.split()


def test_untitled_products_are_known_by_their_types():
    assert explained(["", ""], types=["FLOUR", "YEAST"]).intent == "baking at home"
    peppers = explained(["", ""], types=["PEPPERS RED BELL", "PEPPERS GREEN BELL"])
    assert peppers.intent == "trying different peppers"


@pytest.mark.parametrize(
    ("dishes", "intent"),
    [
        ([0, 1], "enjoying veal gulyas with plain flatbread"),
        ([2, 3], "enjoying house mixed grill with house bread"),
        ([1, 4], "enjoying plain flatbread with plain langos"),
    ],
)
def test_a_dish_is_not_its_ingredient_nor_its_adjective_a_range(dishes, intent):
    menu = ["Gulyas - Veal", "Plain Flatbread", "House Mixed Grill", "House Bread", "Plain Langos"]
    found = fitted([*menu, "Cola"], [["5", "1"]] * 50).explain(np.array(dishes))
    assert sorted(found.intent.split()) == sorted(intent.split())
    assert "share" not in found.reason


@pytest.mark.parametrize(
    ("baskets", "ending"),
    [
        ([], "judging by the catalogue alone."),
        ([["0", "1"], ["2"]], "though no order has all three yet."),
        ([["0", "1", "2"], ["0"]], "though only 1 order has all three."),
        ([["0", "1", "2"]] * 4 + [["3"]] * 9, "and 4 orders have all three."),
        (
            [["0", "1", "2"]] * 3 + [["0", "1"], ["1", "2"], ["0", "2"]] * 9,
            "and 3 orders have all three, in line with how well each sells.",
        ),
    ],
)
def test_the_reason_says_what_the_orders_hold(baskets, ending):
    reason = fitted([*TEA, "Mop"], baskets).explain(np.arange(3)).reason
    link = "The Orchard milk jug, sugar bowl and teapot go together when serving afternoon tea"
    assert reason == f"{link}, {ending}"


def test_unknown_dishes_make_a_meal_only_on_a_menu_of_dishes():
    def intent(staple):
        return fitted(["Bobotie", "Chakalaka", staple], [["2"]] * 50).intent(np.arange(2))

    assert intent("Lamb Curry") == "choosing dishes for a meal"
    with_a_main = fitted(["Chakalaka", "Lamb Curry"], [["1"]] * 50)
    assert with_a_main.intent(np.arange(2)) == "making up a meal"
    assert intent("Carrot Cake") == "enjoying bobotie with chakalaka"


def test_an_intent_puts_no_english_frame_around_another_language():
    assert explained(["Bolso de piel", "Cinturón de cuero"]).intent == "having one of each"


def test_a_word_that_two_makers_share_is_no_range():
    titles = ["Heron Umbrella", "Heron Mug"]
    assert explained(titles, vendors=["Ava", "Ava"]).intent == "collecting matching Heron pieces"
    assert "matching" not in explained(titles, vendors=["Ava", "Bo"]).intent


def test_a_section_of_the_shop_is_no_word_for_its_products():
    found = explained(["Gone Home", "Dark Matter"], categories=["Crime"] * 2)
    assert found.intent == "choosing from the Crime section"
    assert "kinds of" not in found.reason


def test_the_reason_claims_no_link_between_unrelated_titles():
    titles = ["Claw Hammer", "Lipstick"]
    assert explained(titles).reason.endswith("have no clear link in the catalogue.")
    bought = fitted([*titles, "Mop"], [["0", "1"]] * 3 + [["2"]] * 9).explain(np.arange(2))
    assert bought.reason == "The hammer and lipstick were bought together in 3 orders."


def test_the_reason_links_unsold_dishes_by_a_food_that_they_share():
    menu = ["Prawn Bhuna", "Prawn Pakora", "Cola"]
    assert "share “prawn”" in fitted(menu, [["2"]] * 50).explain(np.arange(2)).reason


def test_the_reason_links_a_thing_with_its_part():
    assert "share “seatpost” in their titles" in explained(["Seatpost", "Seatpost Clamp"]).reason


def test_coherence_ranks_a_use_over_a_range_over_strangers():
    explainer = fitted(["LED Torch", "AA Batteries", "Orchard Mop", "Orchard Scarf", "Lipstick"])
    use, named, odd_one_out, strangers = (
        explainer.coherence(np.array(items)) for items in ([0, 1], [2, 3], [0, 1, 4], [2, 4])
    )
    assert 1 >= use > named > 0.5 > 0.2 > max(odd_one_out, strangers) >= 0


def test_the_shop_s_own_brand_is_no_range():
    titles = ["Acme Heavy Floor Mop", "Acme Matte Red Lipstick"]
    wide = fitted([*titles, *(f"Acme Mug {n}" for n in range(50))])
    assert wide.coherence(np.arange(2)) < 0.3 < fitted(titles).coherence(np.arange(2))


def test_a_labelled_bundle_keeps_its_label_and_unlike_ones_ignore_it():
    titles = [*TEA, "Dome Tent", "Sleeping Bag"]
    explainer = fitted(titles, bundles=[(["0", "1"], "  MOTHER'S DAY. ", None)])
    assert explainer.intent(np.array([1, 0])) == "mother's day"
    assert explainer.intent(np.array([3, 4])) == "going camping"


def test_labels_teach_it_to_name_products_that_no_label_names():
    nouns = ["mug", "pen", "lamp", "vase", "belt", "ring", "rug", "hat", "soap", "tray", "mirror"]
    titles = [f"{colour} Acme {noun}" for noun in nouns for colour in ("Red", "Blue")]
    bundles = [([str(2 * n), str(2 * n + 1)], noun, None) for n, noun in enumerate(nouns[:-1])]
    assert fitted(titles, bundles=bundles).intent(np.array([20, 21])) in ("mirror", "mirrors")


def test_labels_work_without_titles():
    bundles = [(["0", "1"], "gifts", None), (["3", "4"], "repairs", None)]
    assert fitted([""] * 6, bundles=bundles).intent(np.array([3, 4, 5])) == "repairs"


def test_labels_too_old_to_learn_from_still_stand(monkeypatch):
    monkeypatch.setattr(labelled, "MOST_EXAMPLES", 3)
    explainer = IntentExplainer().fit(labelled_signals())
    assert explainer.intent(np.array([0, 1])) == "weekend away"
    assert explainer.intent(np.array([6, 7, 8])) == "new baby"


def test_restore_gives_the_same_intents():
    signals = labelled_signals()
    restored = IntentExplainer().restore(signals, IntentExplainer().fit(signals).state())
    assert restored.intent(np.array([6, 7, 8])) == "new baby"
