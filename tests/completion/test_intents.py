import pytest

from goeswith.completion.claims import normalised, split_claims
from tests.completion.shops import Asker
from tests.shops import make_shop

MENU = {
    "samosa": "Meat Samosa",
    "bhaji": "Onion Bhaji",
    "prawn": "King Prawn Curry",
    "lamb": "Lamb Curry",
    "chickpea": "Vegan Chickpea Curry",
    "paneer": "Paneer Curry (not vegan)",
    "rice": "Pilau Rice",
    "naan": "Garlic Naan",
    "cola": "Cola",
}
HOME = {
    "pot": "Stoneware Teapot",
    "jug": "Stoneware Milk Jug",
    "tea": "Assam Loose Leaf Tea",
    "towel": "Linen Tea Towel",
    "spaghetti": "Spaghetti 500 g",
    "sauce": "Tomato Pasta Sauce",
    "candles": "Dinner Candles",
    "trowel": "Garden Trowel",
    "collar": "Leather Dog Collar",
    "pen": "Fountain Pen",
    "mat": "Yoga Mat",
}
BICYCLES = {
    **{f"bike{n}": f"{name} Road Bike" for n, name in enumerate("Alpine Harbour Metro".split())},
    **{f"lock{n}": f"{name} Bike Lock" for n, name in enumerate("Anvil Bastion".split())},
    "light": "Beacon Bike Light",
    "helmet": "Crest Bike Helmet",
    "saddle": "Drover Saddle",
    "pedals": "Flat Pedals",
}


@pytest.fixture(scope="module")
def takeaway(minilm):
    tags = [["Gluten-free"] if item == "rice" else [] for item in MENU]
    return Asker(make_shop(MENU, [["samosa", "lamb", "rice"]] * 30, tags=tags), minilm)


@pytest.mark.parametrize(
    ("intent", "fitting"),
    [
        ("vegan", {"chickpea"}),
        ("vegetarian curry", {"chickpea"}),
        ("gluten free", {"rice"}),
        ("without gluten", {"rice"}),
        ("no nuts", set()),
        ("halal lamb", set()),
        ("seafood", {"prawn"}),
        ("curry, no lamb", {"prawn", "chickpea", "paneer"}),
        ("car repair", set()),
        ("pork", set()),
    ],
)
def test_only_what_fits_is_offered_and_only_the_shop_can_claim_a_diet(takeaway, intent, fitting):
    assert set(takeaway.items(intent=intent)) == fitting
    assert set(takeaway.grow(size=4, intent=intent)) == fitting
    assert set(takeaway.items("samosa", intent=intent)) == fitting


@pytest.mark.parametrize(
    ("intent", "text", "met"),
    [
        ("gluten and dairy free", "Gluten Free Loaf", False),
        ("gluten and dairy free", "Loaf, gluten-free, dairy-free", True),
        ("no nuts or sesame", "Nut Free Flapjack", False),
        ("nut allergy", "Flapjack, free from nuts", True),
        ("vegan", "Non-vegan Cheese", False),
        ("vegan", "Not suitable for vegans", False),
        ("free range eggs", "Eggs", True),
    ],
)
def test_every_claim_must_be_stated(intent, text, met):
    assert all(claim.met_by(normalised(text)) for claim in split_claims(intent)[0]) == met


def test_a_use_brings_what_serves_it_and_no_padding(minilm):
    shop = Asker(make_shop(HOME), minilm)
    assert set(shop.grow(size=6, intent="afternoon tea")) == {"pot", "jug", "tea"}
    assert set(shop.grow(size=6, intent="italian dinner for two")) == {"spaghetti", "sauce"}


def test_words_that_titles_hold_are_no_list(minilm):
    titles = HOME | {"cases": "Baking Cases", "pin": "Rolling Pin", "ball": "Children's Football"}
    assert "ball" not in Asker(make_shop(titles), minilm).grow(
        size=4, intent="baking with children"
    )


@pytest.mark.parametrize("size", [2, 6])
def test_words_that_name_types_give_one_of_each(size):
    shop = Asker(make_shop(BICYCLES))
    built = shop.grow(size=size, intent="a saddle, pedals and a lock")
    assert [item.rstrip("01") for item in built] == ["saddle", "pedals", "lock"]
    assert shop.grow("lock1", size=size, intent="a lock & a saddle") == ("lock1", "saddle")


def test_without_orders_complements_come_before_substitutes():
    shop = Asker(make_shop(BICYCLES))
    assert {item.rstrip("01") for item in shop.items("bike0", k=3)} == {"lock", "light", "helmet"}
    assert shop.reasons("bike0")["helmet"].endswith("goes with Alpine Road Bike.")


def test_what_never_sold_is_no_best_seller():
    assert Asker(make_shop(HOME, [["pen"]])).items() == ["pen"]


def test_a_theme_finds_the_products_that_name_it():
    titles = HOME | {"wrap": "Christmas Wrapping Paper", "mug": "Christmas Robin Mug"}
    assert {"wrap", "mug"} <= set(Asker(make_shop(titles)).items(intent="Christmas"))
