import pytest

from goeswith.text import parse_title
from goeswith.text.lexicon import nouns
from goeswith.text.uses import roles_of, shared_use, terms_under, uses


def intent_of(*titles, one_sort=False):
    use = shared_use([roles_of(parse_title(title)) for title in titles], one_sort)
    return use and use.intent


@pytest.mark.parametrize("field", ["core", "extras"])
def test_uses_list_only_known_nouns(field):
    known = {term for noun in nouns().values() for term in (noun.text, f"@{noun.family}")}
    assert set(terms_under(field)) <= known


def test_every_listed_noun_is_read_as_itself():
    misread = [n.text for n in nouns().values() if parse_title(n.text).sort != n.sort]
    assert misread == []


def test_every_intent_is_an_activity():
    assert all(use.intent.split()[0].endswith("ing") for use in uses())


def test_extras_alone_prove_nothing():
    assert intent_of("Side Plate", "Napkins", "Teapot") == "serving afternoon tea"
    assert intent_of("Side Plate", "Napkins") == "setting the table"


def test_a_cue_makes_any_product_count_but_a_hint_only_an_extra():
    assert intent_of("Camping Mirror", "Tent") == "going camping"
    assert intent_of("Christmas Wreath", "Garland") == "decorating for Christmas"
    assert intent_of("Christmas Socks", "Garland") is None


def test_some_uses_take_several_sorts():
    assert intent_of("Lager", "Crisps") == "having a drink and a snack"
    assert intent_of("Lager", "Red Wine") == "choosing drinks"
    assert intent_of("Skirt", "Sandal") == "building an outfit"
    assert intent_of("Sandal", "Flip Flop", one_sort=True) is None
