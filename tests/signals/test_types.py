import json
from dataclasses import asdict

import numpy as np
import pytest

from goeswith.data import InputError
from goeswith.signals import Corrections, Signals
from goeswith.signals.types import UNKNOWN, nouns
from goeswith.store.state import read_state, write_state
from tests.shops import make_shop, noise, untitled


def signals_of(titles, baskets=(), corrections=None, **columns):
    products = {str(number): title for number, title in enumerate(titles)}
    return Signals(make_shop(products, baskets, **columns), corrections=corrections)


def labels(types):
    return [types.label(item) for item in range(len(types.numbers))]


def labels_of(titles, **columns):
    return labels(signals_of(titles, **columns).types)


def test_the_shops_type_beats_the_title_and_its_spellings_merge():
    types = signals_of(
        ["The Lima", "The Oslo", "Fox Mug", "Vega"], types=["Head Set", "headsets", "Lock", "Lock"]
    ).types
    assert labels(types) == ["Head Set", "Head Set", "Lock", "Lock"]
    assert types.source(2) == "shop"


@pytest.mark.parametrize("catch_all", ["Accessories", "Women's", "Misc", "Garden Accessories"])
def test_a_catch_all_is_split_by_title(catch_all):
    titles = ["Wool Scarf", "Tan Belt", "The Oslo"]
    assert labels_of(titles, types=[catch_all, catch_all, "Belts"]) == ["Scarf", "Belts", "Belts"]


def test_a_category_counts_at_the_level_that_names_a_sort_of_thing():
    titles = ["Lima", "Oslo", "Oak Teapot", "Oak Milk Jug", "Tea Strainer"]
    paths = ["Home > Rugs", "Home > Rugs > Other", *["Kitchen > Tea"] * 3]
    found = labels_of(titles, categories=paths)
    assert found == ["Rugs", "Rugs", "Teapot", "Milk Jug", "Tea Strainer"]


def test_without_titles_a_label_stands_alone():
    paths = ["Food > Bacon", "Food > Ice Cream", "Food > Ice Cream"]
    types = signals_of([""] * 3, types=["PREMIUM", "PREMIUM", "SORBET"], categories=paths).types
    assert labels(types) == ["Premium Bacon", "Premium Ice Cream", "Sorbet"]
    assert [types.group_label(item) for item in (1, 2)] == ["Ice Cream", "Ice Cream"]


def test_tags_say_what_a_title_does_not():
    found = labels_of(["The Lima", "Wool Scarf"], tags=[["sale", "Boots"], ["Boots"]])
    assert found == ["Boot", "Scarf"]


def test_each_wearer_has_types_of_their_own_in_one_group():
    types = signals_of(["Silk Blouse", "Men's Shirt"], tags=[["woman"], []]).types
    assert labels(types) == ["Women's Top", "Men's Top"]
    assert types.group_labels == ["Top"]


def test_a_noun_that_only_names_a_design_is_no_type():
    titles = [f"Old Glass Bottle {design}" for design in ("Perfume", "Tonic", "Elixir")]
    assert labels_of(titles) == ["Bottle"] * 3


def test_a_kind_is_a_type_but_a_design_is_not():
    designs = ["Fox", "Owl", "Hare", "Wren"]
    titles = [f"{design} Bowling Bag" for design in designs]
    titles += [f"{size} Otter {thing}" for size in designs for thing in ("Bag", "Mug", "Apron")]
    types = signals_of(titles, [["0"]]).types
    assert labels(types)[:7] == [*["Bowling Bag"] * 4, "Bag", "Mug", "Apron"]
    assert types.named("bags").tolist() == [0, 1, 2, 3, 4, 7, 10, 13]


@pytest.mark.parametrize(
    ("titles", "label"),
    [
        (["Tarta de queso", "Tarta de manzana", "Zumo de naranja"], "Tarta"),
        (["Appeltaart met room", "Taart van het huis", "Kersentaart", "Koffie met melk"], "Taart"),
        (["ข้าวผัดกุ้ง", "ข้าวผัดไก่", "ข้าวผัดปู", "ข้าวผัดหมู", "ชาเย็น"], "ข้าวผัด"),
    ],
)
def test_other_languages_keep_their_own_nouns(titles, label):
    found = labels_of(titles)
    assert found[:-1] == [label] * (len(titles) - 1)
    assert found[-1] != label


@pytest.mark.parametrize(
    ("titles", "sorts"),
    [
        ("Beef Chow Mein; Pork Chow Mein; Duck Lo Mein; Tofu Lo Mein", [0, 0, 1, 1]),
        ("Beef Bourguignon; Veal Bourgignon; Duck Bourguignon; Cola", [0, 0, 0, 1]),
        ("Chicken Lemon; Lamb Lemon; Small Lemon; Large Lemon", [0, 1, 2, 2]),
        ("Fox Mug; Owl Mug; Cactus in Tin Mug", [0, 0, 1]),
        ("Miel de lavande; Miel de thym; Nougat au miel; Nougat aux figues", [0, 0, 1, 1]),
    ],
)
def test_a_shared_word_is_a_type_only_if_it_names_the_thing(titles, sorts):
    found = labels_of(titles.split("; "))
    assert [list(dict.fromkeys(found)).index(label) for label in found] == sorts


def test_without_titles_a_grade_or_a_noun_stays_in_its_category():
    own = ["PREMIUM"] * 7 + ["CHEESE PUFFED", "CHEESE SLICED"]
    paths = ["Sorbet"] * 6 + ["Bacon", "Snack Aisle", "Deli"]
    types = signals_of([""] * 9, types=own, categories=paths).types
    assert types.label(6) == "Premium Bacon"
    assert types.groups[7] != types.groups[8]


def test_a_long_catalogue_gets_the_same_types_without_reading_every_title(monkeypatch):
    titles = [f"{a} {b}" for a in ("Fox", "Owl", "Stand for") for b in ("Oak Tray", "Wall Clock")]
    whole = labels_of(titles)
    monkeypatch.setattr(nouns, "ALL_READ", 0)
    assert labels_of(titles) == whole


@pytest.mark.parametrize(
    ("category", "titles"),
    [
        ("Cat Food", ["Tuna in Jelly", "Chicken Stew", "Salmon Pouches"]),
        ("Pain Relief", ["Nurofen 16 Tablets", "Paracetamol Caplets", "Warming Patch"]),
        ("Fantasy", ["Room on the Broom", "A Game of Kings", "Tom and the Goblet"]),
    ],
)
def test_doubtful_nouns_do_not_split_the_shops_category(category, titles):
    assert labels_of(titles, categories=[category] * 3) == [category] * 3


def test_products_with_nothing_to_go_by_have_no_type():
    types = Signals(make_shop(untitled(8), noise(300, 8))).types
    assert set(types.numbers) == set(types.groups) == {UNKNOWN}
    assert (types.label(0), types.source(0)) == ("", "")


def canteen():
    """Everyone has one stew with rice, or a sandwich with a cola."""
    stews = [f"{meat} {stew}" for stew in ("Stew", "Tagine", "Gulyas") for meat in ("Beef", "Veal")]
    titles = [*stews, "Rice", "Sandwich", "Cola", "Napkin"]
    rng = np.random.default_rng(0)
    meals = [[rng.integers(6), 6] if rng.random() < 0.6 else [7, 8] for _ in range(900)]
    return signals_of(titles, [[*map(str, m), *["9"] * (rng.random() < 0.3)] for m in meals])


def test_orders_join_what_plays_one_role():
    types = canteen().types
    assert labels(types) == [*["Stew"] * 6, "Rice", "Sandwich", "Cola", "Napkin"]
    assert types.source(2) == "orders"


def test_orders_make_no_type_of_works_and_spread_no_stray_noun():
    books = ["Old Moon", "New Moon", "Old Harbour", "New Harbour", "The Magic Broom"]
    rng = np.random.default_rng(0)
    baskets = [[rng.integers(5), 5] if n % 2 else [6, 7] for n in range(900)]
    titles = [*books, "Leather Bookmark", "Red Mug", "Blue Coaster"]
    found = labels(signals_of(titles, [[*map(str, each)] for each in baskets]).types)
    assert found[:5] == ["Moon", "Moon", "Harbour", "Harbour", "Broom"]


def test_orders_show_an_assortment_that_the_noun_list_cannot_read():
    cakes = ["Tarte au citron", "Religieuse", "Opéra", "Saint Honoré"]
    titles = [*cakes, "Baguette", "Café au lait", "Sandwich au thon", "Soupe du jour", "Ficelle"]
    rng = np.random.default_rng(0)
    kinds = (lambda: rng.choice(4, 2, replace=False), lambda: [4, 8], lambda: [5, 6, 7])
    baskets = [[str(item) for item in kinds[n % 3]()] for n in range(1200)]
    types = signals_of(titles, baskets, prices=np.full(9, 3.0)).types
    assert len(set(types.groups[:4])) == 1
    assert types.groups[0] not in types.groups[4:]
    assert len(set(types.groups[5:8])) == 3
    titles[3] = "Divers Douceurs"
    assert signals_of(titles, baskets, prices=np.full(9, 3.0)).types.group_label(0) == "Douceurs"


def test_orders_divide_what_only_shares_a_first_word():
    titles = [
        "Pão de trigo",
        "Pão de ló",
        "Pão de milho",
        "Broa",
        "Carcaça",
        "Cappuccino",
        "Queijada",
    ]
    baskets = [["0", "3", "4"], ["1", "5", "6"]] * 100 + [["2"]]
    assert len(set(signals_of(titles, baskets).types.numbers[:3])) == 3


def test_corrections_move_rename_merge_and_cover_new_products():
    titles = ["Fox Mug", "Oak Bowl", "Oak Tray", "Tan Belt"]
    signals = signals_of(titles)
    for change in (
        lambda types: types.renaming("mugs", "Pottery"),
        lambda types: types.renaming("Bowl", "Pottery"),
        lambda types: types.moving(["2"], "Pottery"),
        lambda types: types.renaming("Pottery", "Crockery"),
    ):
        signals = signals.corrected(change(signals.types))
    assert labels(signals.types) == ["Crockery", "Crockery", "Crockery", "Belt"]
    assert [signals.types.source(item) for item in (0, 2, 3)] == ["owner", "owner", "title"]
    saved = json.dumps(asdict(signals.types.corrections))
    later = signals_of(["Tan Belt", "Owl Mug"], corrections=Corrections(**json.loads(saved)))
    assert labels(later.types) == ["Belt", "Crockery"]
    assert labels(signals.corrected(signals.types.moving(["2"], "")).types)[2] == "Tray"


def test_renaming_what_is_not_there_is_refused():
    with pytest.raises(InputError, match="No type is called 'Hat'"):
        signals_of(["Fox Mug"]).types.renaming("Hat", "Cap")


def test_restored_types_need_no_orders(tmp_path):
    signals = canteen()
    write_state(tmp_path, signals.types.state())
    other = signals_of(signals.shop.catalogue.titles, corrections=Corrections({"9": "Extra"}))
    other.types.restore(read_state(tmp_path))
    assert labels(other.types) == [*labels(signals.types)[:9], "Extra"]


def test_the_shades_of_a_product_are_read_as_one_title():
    lines = {"Night Bloom": ["Cherry", "Light", "Jet"], "Silk Veil Foundation": "ABCD"}
    titles = [f"{line} - {shade}" for line, shades in lines.items() for shade in shades]
    found = labels(signals_of(titles, [["0"]]).types)
    assert found == [*["Night Bloom"] * 3, *["Foundation"] * 4]


def test_a_brand_before_a_dash_is_no_product():
    assert labels_of(["Oslo - Mug", "Oslo - Rug", "Oslo - Vase"]) == ["Mug", "Rug", "Vase"]


@pytest.mark.parametrize(
    "others",
    [["Dog Lead", "Cat Litter", "Puppy Shampoo"], ["Rose Soap", "Day Cream", "Oat Shampoo"]],
)
def test_where_foods_are_flavours_they_are_no_types(others):
    types = signals_of(["Barkers Tuna", "Velvet Cheesecake", *others]).types
    assert labels(types)[:2] == ["Barkers Tuna", "Velvet Cheesecake"]
    assert not any(types.mention(item).food for item in (0, 1))


def test_one_brand_at_one_weight_and_price_is_one_type():
    titles = ["Zorba Fudged 60g", "Zorba Nutty 60g", "Zorba Bulk 900g", "Kaleo Fudged 60g"]
    found = labels_of(titles, prices=np.array([2.5, 2.5, 30, 2.5]))
    assert [label == "Zorba" for label in found] == [True, True, False, False]


def test_products_with_the_same_options_share_their_known_type():
    lines, options = ["House Espresso", "Kenya Kiambu"], ["250g / Whole", "1kg / Filter"]
    assert set(labels_of([f"{a} - {b}" for a in lines for b in options])) == {"Espresso"}


def test_a_menus_section_is_a_type_though_its_dishes_differ():
    sides = ["Fries", "Coleslaw", "Garlic Bread"]
    others = ["Leek Soup", "Pea Soup", "Cola", "Tea", "Coffee", "Brownie"]
    assert labels_of([*sides, *others], categories=["Sides"] * 3 + [""] * 6)[:3] == ["Sides"] * 3


def test_a_dish_goes_by_how_it_is_made():
    titles = ["Red Curry Beef", "Green Curry Chicken", "Lemon Chicken", "Buttermilk Chicken"]
    found = labels_of([*titles, "Cola", "Leek Soup"])
    assert found[:2] == ["Curry", "Curry"]
    assert found[2:4] == titles[2:]


def test_dishes_that_a_table_orders_several_of_play_one_role():
    titles = [
        "Ham Pizza",
        "Tuna Pizza",
        "Vesuvio",
        "Godfather",
        "Cola",
        "Wine",
        "Salad",
        "Tiramisu",
    ]
    titles += ["Coffee", "Brownie"]
    rng = np.random.default_rng(0)

    def order():
        if rng.random() < 0.5:
            return [*rng.choice(4, rng.integers(1, 4), replace=False), *[4] * (rng.random() < 0.7)]
        return [[5, 6], [5, 7], [8, 9], [8, 7]][rng.integers(4)]

    baskets = [[*map(str, order())] for _ in range(3000)]
    found = labels(signals_of(titles, baskets, prices=np.array([9.0] * 4 + [3] * 6)).types)
    assert [label == "Pizza" for label in found] == [True] * 4 + [False] * 6


def test_goods_that_only_avoid_the_same_others_share_no_type():
    titles = ["Fox Mug", "Owl Mug", "Zephyr", "Oak Tray", "Wool Rug", "Tan Belt", "Silk Scarf"]
    baskets = [["0"], ["1"], ["2"], ["3", "4"], ["5", "6"], ["0", "1"], ["2", "0"]] * 100
    assert signals_of(titles, baskets).types.label(2) == "Zephyr"
