import pytest

from tests.completion.shops import TITLES, Asker, habits
from tests.shops import make_shop

JARS = TITLES | {
    "small": "Red Storage Jar Small",
    "large": "Red Storage Jar Large",
    "pack": "Red Storage Jar, Pack of 6",
    "blue": "Blue Storage Jar Small",
    "green": "Green Storage Jar Small",
    "owl": "Owl Storage Jar Small",
}


@pytest.fixture(scope="module")
def shop():
    return Asker(make_shop(JARS, habits(TITLES, [["small", "large", "pack", "blue", "pen"]])))


@pytest.mark.parametrize("cart", [["small"], ["pen", "small"]])
@pytest.mark.parametrize("intent", [None, "storage jar"])
def test_another_size_or_pack_is_never_offered(shop, cart, intent):
    assert not {"large", "pack"} & set(shop.items(*cart, k=50, intent=intent))


def test_another_colour_is_offered_only_where_people_take_both(shop):
    offered = shop.items("small", k=50)
    assert "blue" in offered[:2]
    assert "green" not in offered


def test_another_design_is_no_variant(shop):
    assert "owl" in shop.items("small", k=50)


def test_the_bulk_form_and_growing_drop_variants_too(shop):
    (offered,) = shop.completer.suggest_each(shop.ids.numbers(["small"]), 50, shop.everything)
    assert [s.item for s in offered] == shop.items("small", k=50)
    assert not {"large", "pack"} & set(shop.grow("small", size=20))


def test_many_sizes_do_not_crowd_out_other_products():
    sizes = {f"s{n}": f"Trail Boot Size {n}" for n in range(1, 150)}
    shop = Asker(make_shop(TITLES | sizes | {"laces": "Trail Boot Laces"}, [["pen"]] * 100))
    (offered,) = shop.completer.suggest_each(shop.ids.numbers(["s1"]), 1, shop.everything)
    assert offered[0].item == "laces"


def test_numbered_products_are_not_variants():
    shop = Asker(make_shop({str(n): f"Product {n}" for n in range(6)}, [["1", "4"]] * 5))
    assert shop.items("1")[0] == "4"
    assert len(shop.items("1")) == 5
