import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from goeswith import Bundler
from goeswith.bundler.describing import describe_all
from goeswith.bundler.tasks import Tasks
from goeswith.explanation import IntentExplainer
from goeswith.naming import TemplateNamer
from goeswith.text.mentions import Mention, Product
from tests.naming.contract import NamerContract, signals_of


def named(titles, intent="", n=1, **products):
    return (
        TemplateNamer().fit(signals_of(titles, **products)).names(np.arange(len(titles)), intent, n)
    )


class TestTemplateNamer(NamerContract):
    @pytest.fixture
    def method(self):
        return TemplateNamer()


@pytest.mark.parametrize(
    ("titles", "name"),
    [
        ("ORCHARD TEAPOT; ORCHARD MILK JUG PINK; ORCHARD SUGAR BOWL", "Orchard Tea Party Set"),
        (
            "SET/8 GOLD DOT PAPER CUPS; SET/8 GOLD DOT PAPER PLATES",
            "Gold Dot Paper Cup & Plate Set",
        ),
        ("WALL CLOCK HARBOUR RED; WALL CLOCK HARBOUR BLUE", "Harbour Wall Clock Duo"),
        ("Lunch Bag - Fox; Lunch Bag - Owl; Lunch Bag - Hare", "Fox, Hare & Owl Lunch Bag Trio"),
        ("FERN TEACUP AND SAUCER RED; FERN TEACUP AND SAUCER BLUE", "Fern Teacup & Saucer Duo"),
        ("DeWalt DCD771 18V Drill; DeWalt 18V 4.0Ah Battery", "DeWalt Battery & Drill Set"),
        ("MENS OXFORD SHIRT S; MENS LINEN SHIRT XL", "Men's Shirt Duo"),
        ("Hoodie; Beanie; T-Shirt with Logo", "Beanie, Hoodie & T-Shirt Set"),
        ("Cola; Sandwich", "Cola & Sandwich Combo"),
        ("Bougie parfumée Figue; Bougie parfumée Cèdre", "2 × Bougie parfumée: Cèdre + Figue"),
        ("Bougie parfumée 90g; Bougie parfumée 200g", "2 × Bougie parfumée: 200g + 90g"),
        ("Tarta de pera; Tarta al ron", "Tarta al ron + Tarta de pera"),
        (
            "Bronze Cut Penne; Extra Virgin Olive Oil; Pesto",
            "Penne, Extra Virgin Olive Oil & Pesto",
        ),
        ("Chino Pant; Canvas Shoe", "Canvas Shoes & Chino Pants Set"),
        ("WEAVING SET OWL; WEAVING SET FOX", "Fox & Owl Weaving Set Duo"),
        ("Tarta de queso; Café con leche", "Café con leche + Tarta de queso"),
        ("Nasi Goreng; Es Teh Manis; Sate Ayam Madura", "Es Teh + Nasi Goreng + Sate Ayam"),
        ("Fish & Chips; Cola", "Cola + Fish & Chips Combo"),
        ("Beef in Oyster Sauce; Boiled Rice", "Beef in Oyster Sauce & Boiled Rice Combo"),
        ("ชาเย็น; ข้าวผัดกุ้ง", "ข้าวผัดกุ้ง + ชาเย็น"),
        ("Soup - Leek; Rye Bread 400g", "Rye Bread & Leek Soup Combo"),
        ("Catan; Ticket to Ride", "Catan & Ticket to Ride Set"),
        ("SKU-10023; SKU-99811", "Better Together Bundle"),
    ],
)
def test_best_names(titles, name):
    assert named(titles.split("; ")) == [name]


def test_the_dearest_product_is_named_first():
    assert named(["AA Batteries", "LED Torch"], prices=np.array([3, 20])) == [
        "LED Torch & AA Batteries Set"
    ]


def test_a_brand_that_one_product_lacks_is_not_claimed():
    titles = ["Orchard Teapot", "Orchard Milk Jug", "Sugar Bowl", "Cake Stand", "Teacup"]
    assert named(titles) == ["Tea Party Set"]


def test_untitled_products_are_named_by_their_types():
    assert named(["", ""], types=["FRZN FRENCH FRIES", "EGGS - LARGE"]) == [
        "French Fries & Eggs Combo"
    ]
    drinks = {"types": ["SFT DRNK 2 LITER BTL"] * 2, "categories": ["GROCERY > SOFT DRINKS"] * 2}
    assert named(["", ""], **drinks) == ["Soft Drink Duo"]


def test_the_shop_s_own_intent_or_category_names_what_titles_cannot():
    assert named(["", ""], "mother's day") == ["Mother's Day Bundle"]
    assert named(["Catan", "Azul"], categories=["Toys > Board Games"] * 2) == [
        "Azul & Catan Board Game Duo"
    ]


def test_a_guessed_intent_puts_no_word_in_a_name():
    signals = signals_of([""] * 3, bundles=[(["S0", "S1"], "wedding", None)])
    namer = TemplateNamer().fit(signals)
    assert namer.names(np.array([0, 1]), "wedding", 1) == ["Wedding Bundle"]
    assert namer.names(np.array([1, 2]), "wedding", 1) == ["Better Together Bundle"]


def test_later_names_tell_similar_bundles_apart():
    designs = ["Fox", "Owl", "Hare", "Wren", "Otter", "Stoat"]
    namer = TemplateNamer().fit(signals_of([f"Meadow Lunch Bag {design}" for design in designs]))
    first, second = (namer.names(np.arange(start, start + 4), "", 3) for start in (0, 2))
    assert first[0] == second[0] == "Meadow Lunch Bag Collection"
    assert set(first[1:]).isdisjoint(second)


WORDS = st.sampled_from(
    [
        "Mug",
        "TEAPOT",
        "for",
        "&",
        "of",
        "Set",
        "12",
        "X-200",
        "é",
        "茶",
        "-",
        "(",
        "Kit",
        "<b>",
        "'s",
    ]
)


@given(
    st.lists(
        st.lists(WORDS | st.text(max_size=8), max_size=6).map(" ".join), min_size=1, max_size=5
    )
)
def test_any_titles_get_an_intent_and_short_plain_names(titles):
    explanation = IntentExplainer().fit(signals_of(titles)).explain(np.arange(len(titles)))
    names = named(titles, explanation.intent, 12)
    assert explanation.reason.endswith(".")
    for name in names:
        assert 0 < len(name) <= 40
        assert "<" not in name
        assert not name.endswith(("&", " for", " of", "More"))


def test_bundles_that_look_alike_get_different_names_and_no_numbering():
    model = Bundler().fit(signals_of([""] * 8, types=["SOFT DRINKS"] * 8).shop)
    pairs = [np.array([0, other]) for other in range(1, 8)]
    names = [bundle.name for bundle in describe_all(pairs, Tasks(model.signals, 0), model.namer)]
    assert len(set(names)) == 7
    assert all(re.fullmatch("Soft Drink [A-Z][a-z]+", name) for name in names)


def test_a_models_name_is_no_part_of_the_noun():
    pump = Product("Diago Sprint Pump", "Pumps", "Pumps", stated=True)
    assert Mention(pump).noun == "pump"


def test_a_type_that_is_an_activity_does_not_replace_a_products_noun():
    flour = Product("Stoneground Bread Flour 1.5 kg", "Baking", "Baking", stated=True)
    assert Mention(flour).noun == "flour"
    seeds = Product("Basil Seeds", "Growing", "Growing", True, category="Garden > Growing")
    assert Mention(seeds).noun == "seed"
    assert Mention(Product("Copper Tee", "Plumbing", "Plumbing", stated=True)).noun == ""
