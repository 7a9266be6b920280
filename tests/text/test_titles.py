import pytest
from hypothesis import given
from hypothesis import strategies as st

from goeswith.text import parse_title, variant_key
from goeswith.text.words import plural, singular


@pytest.mark.parametrize(
    ("title", "head"),
    [
        ("SHOPPING BAG RED STRIPE", "bag"),
        ("ALARM CLOCK HARBOUR GREEN", "clock"),
        ("SET OF 3 CAKE TINS MEADOW DESIGN", "tin"),
        ("BOX OF 12 WOODEN BUILDING BLOCKS", "block"),
        ("DOORMAT CHOCOLATE CAKE", "doormat"),
        ("LIVE WITH WINE METAL SIGN", "sign"),
        ("MEADOW CAKESTAND 2 TIER", "stand"),
        ("Teacup and Saucer", "teacup"),
        ("Stoneware Teapot - Moss", "teapot"),
        ("Mug, Cream", "mug"),
        ("Orange Juice Glass", "glass"),
        ("Charger for Nikon D600", "charger"),
        ("Apple iPad Air Slim Leather Case", "case"),
        ("Acme 12MP Digital Camera with 3-Inch Screen &amp; Strap (White)", "camera"),
        ("Women's Long Sleeve Wrap Dress, Navy, 12", "dress"),
        ("Men’s Leather Strap Watch", "watch"),
        ("Boot Cut Jeans", "jeans"),
        ("Hazelnut Syrup 750 ml Bottle", "syrup"),
        ("Planters Choice Ginger Cookies, 12-Ounce Bags (Pack of 6)", "cookie"),
        ("Sugar Free Potato Chips Sea Salt", "chip"),
        ("Hydrating Face Cream SPF 30", "cream"),
        ("18V Cordless Drill, 2 Batteries", "drill"),
        ("Kaffeetasse Rosen blau", "tasse"),
        ("Théière en fonte noire", "théière"),
        ("The\u0301ie\u0300re noire", "théière"),
        ("Large Brass Astrolabes, Green", "astrolabe"),
        ("Coffee Distributor", "distributor"),
        ("Teleprompter for Camera", "teleprompter"),
        ("12345", ""),
        ("", ""),
    ],
)
def test_heads(title, head):
    assert parse_title(title).head == head


def test_the_rest_of_a_title():
    title = parse_title("2 x Camera Straps D600, 30 cm")
    assert title.words == ("camera", "straps")
    assert (title.noun, title.about, title.many, title.models) == (
        "camera strap",
        "camera",
        True,
        ("d600",),
    )


@pytest.mark.parametrize(
    ("first", "second", "variant"),
    [
        ("Olive Oil 500 ml", "Olive Oil 1.5 l", True),
        ("Fox Mug, Pack of 6", "FOX MUGS RED XL", True),
        ("Trail Shoe size 10", "Trail Shoe - 42", True),
        ("Fox Mug", "Owl Mug", False),
        ("iPhone 5 Case", "iPhone 6 Case", False),
        ("Charger for D600", "Charger for D800", False),
        ("Green Tea", "Black Tea", False),
        ("Orange Chocolate Bar", "Mint Chocolate Bar", False),
        ("", "", False),
    ],
)
def test_mere_variant(first, second, variant):
    key, other = (variant_key(parse_title(title)) for title in (first, second))
    assert (key is not None and key == other) is variant


@pytest.mark.parametrize(
    "word", ["mug", "box", "glass", "battery", "toy", "knife", "watch", "cookie"]
)
def test_singular_undoes_plural(word):
    assert plural(word) != word == singular(plural(word))


@given(st.text(max_size=600))
def test_whatever_follows_a_clause_leaves_its_noun_alone(text):
    assert parse_title(f"Oak Mirror, {text}").head == "mirror"
