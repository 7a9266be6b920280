import pytest

from goeswith.annotation.wording import Pattern, intents_in, wording_patterns


@pytest.mark.parametrize(
    ("intent", "parts"),
    [
        ("earrings and pendants set", "noun"),
        ("Accessories for Apple products", "noun"),
        ("clothing", "noun"),
        ("cooking", "verb"),
        ("Baking!", "verb"),
        ("traveling and taking photos", "verb, noun"),
        ("making a meal", "verb, noun"),
        ("men's jackets with different styles", "adjective, noun"),
        ("dried fruit", "adjective, noun"),
        ("make hot drinks", "verb, adjective, noun"),
        ("upgrading a personal computer effectively", "verb, adverb, adjective, noun"),
    ],
)
def test_parts_of_speech(intent, parts):
    assert [pattern.parts for pattern in wording_patterns([intent])] == [parts]


def test_wordings_are_counted_as_lemmas_without_stop_words():
    found = wording_patterns(["making a meal", "Make the meals", "snacks", "", "42", "of the"])
    assert found == [Pattern("verb, noun", 2, ["make meal"]), Pattern("noun", 1, ["snack"])]


def test_a_study_gives_its_accepted_intents(scene):
    scene.complete()
    assert wording_patterns(intents_in(scene.study.folder))[0].parts == "verb, noun"


@pytest.mark.parametrize(
    ("word", "lemma"),
    [("curries", "curry"), ("brownies", "brownie"), ("mixes", "mix"), ("flakes", "flake")],
)
def test_lemmas_are_real_words(word, lemma):
    assert wording_patterns([f"hot {word}"])[0].examples == [f"hot {lemma}"]
