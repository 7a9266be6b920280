import pytest

from goeswith.data import Evidence, Slot
from goeswith.explanation import explain_deal
from goeswith.naming import deal_names
from goeswith.signals.types import label_for
from tests.naming.contract import signals_of

MENU = ["Leek Soup", "Pea Soup", "Rye Bread", "Spelt Bread", "Apple Juice", "Fox Mug", "Owl Mug"]
LUNCH = [Slot((0, 1)), Slot((2, 3)), Slot((4,))]


@pytest.mark.parametrize(
    ("slots", "name"),
    [
        (LUNCH, "Soup, Bread & Apple Juice Deal"),
        ([Slot((0, 1), "Starters"), Slot((2, 3), quantity=2)], "Starter & 2 Breads Deal"),
        ([Slot((0, 1, 2), "Snack", pick=2)], "Any 2 Snacks"),
        ([Slot((0, 1, 2), "Cutlery", pick=2)], "Cutlery: Pick Any 2"),
        ([Slot((0, 1, 2), "Soup (Fresh)", pick=2)], "Any 2 Fresh Soups"),
    ],
)
def test_a_deal_is_named_after_its_slots(slots, name):
    assert deal_names(slots, signals_of(MENU), 1) == [name]


def test_other_languages_get_no_english_frame():
    signals = signals_of(["Tarta de queso", "Tarta de pera", "Tarta de nata", "Café con leche"])
    assert deal_names([Slot((0, 1, 2), pick=2)], signals, 1) == ["2 × Tarta"]
    assert deal_names([Slot((0, 1)), Slot((3,))], signals, 1) == ["Tarta + Café con leche"]


def test_a_tills_codes_stay_out_of_a_name():
    label, category = "SFT DRNK 2 LITER BTL", "GROCERY > SOFT DRINKS"
    signals = signals_of([""] * 3, types=[label] * 3, categories=[category] * 3)
    slot = Slot((0, 1, 2), signals.types.label(0), pick=2)
    assert deal_names([slot], signals, 1) == ["Soft Drinks (2 Liter): Pick Any 2"]
    assert label_for(slot.items, signals.types) == "Soft Drinks (2 Liter BTL)"


@pytest.mark.parametrize(
    ("label", "category", "name"),
    [
        ("COLA 6PK CAN", "DRINKS", "Cola Multipacks"),
        ("FRZN PEAS", "FROZEN VEGETABLES", "Frozen Peas"),
        ("FAMILY PIES", "FROZEN DINNERS", "Frozen Family Pies"),
        ("JAMHONEYSYRUPS", "SPREADS", "Jam"),
        ("CHEESEBURGERS", "HOT FOOD", "Cheeseburgers"),
        ("FISH:SALMON", "COUNTER", "Salmon"),
    ],
)
def test_a_tills_label_is_spelled_out_and_keeps_what_tells_it_apart(label, category, name):
    signals = signals_of([""] * 3, types=[label] * 3, categories=[category] * 3)
    assert deal_names([Slot((0, 1, 2), pick=2)], signals, 1) == [f"{name}: Pick Any 2"]


def test_a_heading_is_not_counted():
    signals = signals_of(["Nurofen", "Calpol", "Anadin"], types=["Pain Relief"] * 3)
    assert deal_names([Slot((0, 1, 2), pick=2)], signals, 1) == ["Pain Relief: Pick Any 2"]


def test_a_slot_with_no_one_noun_goes_by_its_best_sellers():
    signals = signals_of(["Fox Mug", "Owl Mug", "Rose Teacup", "Tin Cup"])
    slot = Slot((0, 1, 2), "Mug / Teacup", pick=2)
    assert deal_names([slot], signals, 1) == ["Any 2 Mugs or Teacups"]


def test_a_deal_is_for_what_most_of_its_options_are_for():
    signals = signals_of(["Oak Cutlery", "Steel Cutlery", "Picnic Cutlery"])
    assert (
        explain_deal([Slot((0, 1, 2), pick=2)], Evidence(), signals).intent == "setting the table"
    )


def test_a_label_names_only_what_is_in_the_slot():
    types = signals_of(["Fox Mug", "Owl Mug", "Tin Beaker", "Oak Tumbler"]).types
    assert label_for([0, 2], types) == "Mug / Beaker"


def test_a_deals_reason_agrees_with_its_evidence():
    signals = signals_of(MENU)
    lunch = explain_deal(LUNCH, Evidence(orders=1200, lift=0.9), signals)
    assert lunch.intent == "having lunch"
    assert lunch.reason == (
        "1,200 orders have soup, bread and apple juice, in line with how well each sells."
    )
    mugs = explain_deal([Slot((5, 6), pick=2)], Evidence(orders=40, lift=6), signals)
    assert (mugs.intent, mugs.reason) == (
        "serving drinks",
        "40 orders have 2 different mugs.",
    )


@pytest.mark.parametrize(
    ("titles", "name"),
    [
        (["Pack of 20 Fox Napkins", "Set of 12 Owl Napkins", "50 Red Napkins"], "Napkin Packs"),
        (["Fox Napkin", "Owl Napkin", "Pack of 6 Red Napkins"], "Napkins"),
        (["Brass Coat Hook", "Coat Hook Owl", "Red Coat Hook"], "Coat Hooks"),
    ],
)
def test_a_pick_says_what_is_counted(titles, name):
    assert deal_names([Slot((0, 1, 2), pick=2)], signals_of(titles), 1) == [f"Any 2 {name}"]


def test_a_long_name_never_passes_one_option_off_as_the_whole_choice():
    signals = signals_of(["Raspberry Scone", "Toasted Teacake", "Elderflower Lemonade"])
    slots = [Slot((0, 1), "Raspberry Scone / Toasted Teacake"), Slot((2,))]
    assert "Teacake" in deal_names(slots, signals, 1)[0]


@pytest.mark.parametrize(
    ("titles", "slots", "name"),
    [
        ("Hot Wings; BBQ Wings; Cola; Fries; Tea; Pizza", [(0, 1), (2,)], "Wings & Cola Deal"),
        ("Clay Litter; Pine Litter; Litter Scoop", [(0, 1), (2,)], "Litter & Scoop Deal"),
        (
            "Summit-200 Black, 38; Red Helmet; Tan Helmet",
            [(0,), (1, 2)],
            "Summit-200 Black & Helmet Deal",
        ),
    ],
)
def test_a_slot_is_called_what_its_titles_call_it_and_once(titles, slots, name):
    assert deal_names(list(map(Slot, slots)), signals_of(titles.split("; ")), 1) == [name]


def test_a_series_is_a_range_to_choose_from():
    signals = signals_of([f"Mira Quill and the {thing}" for thing in ("Storm", "Comet", "Eclipse")])
    intent = explain_deal([Slot((0, 1, 2), pick=2)], Evidence(), signals).intent
    assert intent == "choosing from the Mira Quill range"


def test_a_menus_dishes_are_not_for_cooking():
    signals = signals_of(["Rye Bread", "Spelt Bread", "Cheddar", "Cola", "Leek Soup"])
    explained = explain_deal([Slot((0, 1)), Slot((2,))], Evidence(), signals)
    assert explained.intent == "enjoying bread with cheddar"
