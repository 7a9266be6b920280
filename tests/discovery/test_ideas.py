import numpy as np

from goeswith import Bundler
from goeswith.discovery import why_no_ideas
from goeswith.signals import Signals
from tests.shops import make_shop, untitled


def shop_of(rows, **columns):
    """rows: (title, type, price)"""
    titles, types, prices = zip(*rows, strict=True)
    products = {title: title for title in titles}
    return make_shop(products, types=list(types), prices=np.array(prices, float), **columns)


def ideas_of(rows, **columns):
    return [set(idea.items) for idea in Bundler().fit(shop_of(rows, **columns)).ideas()]


def test_a_bicycle_gets_what_a_rider_needs_and_no_other_department():
    rows = [
        ("The Lima", "Bikes", 400),
        ("Vega", "Locks", 40),
        ("Orion", "Lights", 30),
        ("Crest", "Helmets", 50),
        ("Straight Fork", "Forks", 90),
        ("Camp Spoon", "Spoons", 9),
    ]
    ideas = ideas_of(rows, descriptions=["Made for your bike."] * len(rows))
    assert ideas == [{"The Lima", "Vega", "Orion", "Crest"}]


def test_kits_around_like_products_differ_in_their_types():
    parts = [(f"{n} {t}", t, 30) for t in ("Lock", "Light", "Helmet", "Pump") for n in ("A", "B")]
    rows = [("Lima", "Bikes", 400), ("Oslo", "Bikes", 400), *parts]
    first, second, *_ = ideas_of(rows, descriptions=["Made for your bike."] * len(rows))
    assert {title.split()[-1] for title in first | second} >= {"Lock", "Light", "Helmet", "Pump"}


def test_garments_of_different_makers_match_by_colour_and_not_by_a_chance_word():
    rows = [("Full Navy Skirt", "Skirts", 90), ("Full Top", "Tops", 50), ("Navy Top", "Tops", 50)]
    assert ideas_of(rows, vendors=["Ava", "Bo", "Cy"])[0] == {"Full Navy Skirt", "Navy Top"}


def test_an_outfit_is_for_one_wearer():
    rows = [
        ("Oxford Shirt", "Men's Shirts", 90),
        ("Chinos", "Men's Trousers", 80),
        ("Silk Blouse", "Women's Tops", 120),
        ("Pleated Skirt", "Women's Skirts", 70),
        ("Tan Belt", "Unisex Belts", 30),
        ("Rainbow Belt", "Kids Belts", 10),
    ]
    assert ideas_of(rows) == [
        {"Silk Blouse", "Pleated Skirt", "Tan Belt"},
        {"Oxford Shirt", "Chinos", "Tan Belt"},
    ]


def test_parts_are_for_the_same_system_and_priced_in_proportion():
    rows = [
        ("Lumo X10 Camera", "", 500),
        ("Battery for Lumo X10 Camera", "", 30),
        ("Battery for Lumo X20 Camera", "", 30),
        ("Brix Zoom Lens", "", 300),
        ("Carbon Tripod", "", 90),
        ("Studio Tripod", "", 2000),
    ]
    kit = next(idea for idea in ideas_of(rows) if "Lumo X10 Camera" in idea)
    assert kit == {"Lumo X10 Camera", "Battery for Lumo X10 Camera", "Carbon Tripod"}


def test_a_shops_own_types_show_what_is_made_for_what():
    rows = [("Warre", "Hives", 200), ("Cedar", "Hive Stands", 40), ("Maple", "Flutes", 60)]
    assert ideas_of(rows) == [{"Warre", "Cedar"}]


def test_a_shop_with_no_ideas_is_told_why():
    mugs = shop_of([("Fox Mug", "", 9), ("Owl Mug", "", 9)])
    assert Bundler().fit(mugs).ideas() == []
    assert why_no_ideas(Signals(mugs)).endswith("every product on sale is of one: Mug.")
    assert "has a title or a type" in why_no_ideas(Signals(make_shop(untitled(3))))


def test_what_suits_a_product_is_of_other_types():
    rows = [
        ("Tent", "", 200),
        ("Dome Tent", "", 150),
        ("Sleeping Bag", "", 60),
        ("Lipstick", "", 9),
    ]
    companions = Signals(shop_of(rows)).types.companions
    assert companions.suiting(0, np.ones(4, bool), 5) == [2]
