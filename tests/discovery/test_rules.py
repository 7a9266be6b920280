import numpy as np
import pytest

from goeswith import InputError, UnknownIdError
from goeswith.data import Catalogue, Orders, Shop
from goeswith.discovery import Rules
from goeswith.signals import Signals

CATALOGUE = Catalogue.of(
    ["1", "2", "3"],
    categories=["Home > Tea", "Home > Teapots", ""],
    stock=np.array([2, 9, np.nan]),
)


def rules_from(text, tmp_path):
    (tmp_path / "rules.toml").write_text(text, encoding="utf-8-sig")
    return Rules.from_toml(tmp_path / "rules.toml")


def test_reads_a_file_as_people_type_it(tmp_path):
    rules = rules_from('ban_products = [1, "2"]\nseason = ["nov", "December", 1]', tmp_path)
    assert rules.allowed(CATALOGUE).tolist() == [False, False, True]
    assert rules.months == [11, 12, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ban_product = []", "unknown key 'ban_product': use ban_products"),
        ("discount = 15", "from 0 to 0.9"),
        ("max_size = 2.5", "whole number"),
        ("min_stock = true", "a number of 0 or more"),
        ("min_price = nan", "a number of 0 or more"),
        ("min_price = 5\nmax_price = 4", "above the maximum"),
        ('season = "winter"', "takes months"),
        ("ban_products = [[1]]", "list of names"),
        ('shapes = ["duo"]', "fixed, choice, pick"),
        ("kinds = []", "one or more of complement, collection"),
        ("theme = 5", "must be text"),
        ('recipes = ["Curry", "Rice"]', "names 2 to 5 types"),
        ('recipes = ["Curry + "]', "names 2 to 5 types"),
        ("not toml", "not a UTF-8 TOML file"),
    ],
)
def test_a_wrong_rule_is_refused_by_name(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        rules_from(text, tmp_path)


def test_a_category_matches_whole_steps_only():
    assert Rules(ban_categories=["TEA"]).allowed(CATALOGUE).tolist() == [False, True, True]


def test_unknown_stock_passes_a_minimum():
    assert Rules(min_stock=5).allowed(CATALOGUE).tolist() == [False, True, True]


def test_a_misspelt_ban_is_refused_but_one_whose_product_has_left_stays():
    shop = Signals(Shop(catalogue=CATALOGUE, orders=Orders.of([], 3)))
    with pytest.raises(UnknownIdError, match="'11'"):
        Rules(ban_products=["11"]).check(shop, Rules())
    with pytest.raises(InputError, match="'Tee'"):
        Rules(ban_categories=["Tee"]).check(shop, Rules())
    rules = Rules(ban_products=["11", "1"])
    rules.check(shop, Rules(ban_products=["11"]))
    assert rules.allowed(CATALOGUE).tolist() == [False, True, True]


def test_steering_is_tidied_and_comes_back_from_json(tmp_path):
    text = 'shapes = ["Pick", "fixed"]\nrecipes = ["Curry + Rice", ["Bag", "Bag"]]\ntheme = " tea "'
    rules = rules_from(text, tmp_path)
    assert rules.chosen == {
        "shapes": ["fixed", "pick"],
        "theme": "tea",
        "recipes": [["Curry", "Rice"], ["Bag", "Bag"]],
    }
    assert Rules.of(rules.chosen) == rules


def test_steering_leaves_cart_suggestions_alone():
    rules = Rules(only_categories=["Tea"], theme="Christmas")
    assert rules.allowed(CATALOGUE).all()
    assert rules.in_categories(CATALOGUE).tolist() == [True, False, False]


def test_an_unknown_type_is_refused_with_the_nearest_names():
    shop = Signals(Shop(catalogue=CATALOGUE, orders=Orders.of([], 3)))
    Rules(recipes=[["teapot", "Tea"]]).check(shop, Rules())
    with pytest.raises(InputError, match=r"'Teepots'.*nearest are: Teapots"):
        Rules(recipes=[["Teepots", "Tea"]]).check(shop, Rules())
