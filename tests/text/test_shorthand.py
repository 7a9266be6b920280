import pytest

from goeswith.text.shorthand import Shorthand

SHOP = Shorthand([["DOUBLE ESPRESSO", "CROISSANT", "FROZEN YOGURT", "LEATHER BELT"]])


@pytest.mark.parametrize(
    ("title", "spelled"),
    [
        ("DBL MACCHIATO", "DOUBLE MACCHIATO"),
        ("MANGO FRZN", "MANGO FROZEN"),
        ("CROIS JB", "CROISSANT JB"),
        ("BLT SANDWICH", "BLT SANDWICH"),
        ("TRPL MOCHA", "TRPL MOCHA"),
        ("DBL Records Tote", "DBL Records Tote"),
    ],
)
def test_only_what_the_shop_spells_out_elsewhere_is_spelled_out(title, spelled):
    assert SHOP.title(title) == spelled
