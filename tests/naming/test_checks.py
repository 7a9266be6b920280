import pytest

from goeswith.naming import faults

TITLES = ["ORCHARD ORGANIC TEA 250G", "Orchard Teapot OR-1182", "Men's Mug, Pack of 6"]


@pytest.mark.parametrize("name", ["Orchard Tea Party Set", "Teapot, Tea & Mug Trio", "Tea Time!"])
def test_good_names_pass(name):
    assert faults(name, TITLES) == []


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("The Perfect Everyday Orchard Teapot & Mug", "longer than 40 characters"),
        ("", "not plain words"),
        ("=Orchard Set", "not plain words"),
        ("Orchard <b> Set", "not plain words"),
        ("Orchard\nSet", "not plain words"),
        ("ORCHARD SET", "badly cased"),
        ("orchard set", "badly cased"),
        ("Orchard OR-1182 Set", "holds a stock code or pack size"),
        ("Dozen Mugs", "holds a stock code or pack size"),
        ("Mug & Mugs", "repeats a word"),
        ("Orchard Set for", "ends mid-phrase"),
        ("Orchard Teapot Set", "names only some of the products"),
        ("Mugs & More", "nothing supports 'more'"),
        ("Men's Tea Set", "nothing supports 'men'"),
        ("Luxury Tea Set", "nothing supports 'luxury'"),
        ("Orchard Duo", "nothing supports 'duo'"),
        ("Organic Tea Set", "nothing supports 'organic'"),
        ("Orchard Camping Kit", "nothing supports 'camping'"),
    ],
)
def test_each_fault_is_named(name, fault):
    assert fault in faults(name, TITLES)


def test_an_intent_supports_its_words_but_no_claim():
    assert faults("Wedding Set", TITLES, "vegan wedding") == []
    assert faults("Vegan Set", TITLES, "vegan wedding") == ["nothing supports 'vegan'"]
