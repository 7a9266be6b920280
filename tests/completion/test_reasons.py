import re

import numpy as np

from tests.completion.shops import TITLES, Asker, habits
from tests.shops import make_shop


def test_every_share_is_that_of_all_the_orders():
    """Huge orders are counted another way, and must still be in the figure."""
    titles = {f"p{number}": "" for number in range(150)}
    rng = np.random.default_rng(0)
    huge = [rng.choice(list(titles), 120, replace=False).tolist() for _ in range(70)]
    baskets = huge + habits(titles, [["p1", "p2"], ["p3", "p4", "p5"]])
    suggestions = Asker(make_shop(titles, baskets)).suggest("p1", "p3", k=40)
    for suggestion in suggestions:
        share, held = re.fullmatch(r"In (\d+)% of orders with (\w+)\.", suggestion.reason).groups()
        holding = [suggestion.item in basket for basket in baskets if held in basket]
        assert int(share) == round(100 * sum(holding) / len(holding))
    assert len(suggestions) == 40


def test_a_reason_names_the_product_that_brought_the_suggestion():
    shop = Asker(make_shop(TITLES, habits(TITLES, [["torch", "cells"], ["pen", "ink"]])))
    reasons = shop.reasons("torch", "pen")
    assert reasons["cells"].endswith("of orders with Pocket Torch.")
    assert reasons["ink"].endswith("of orders with Fountain Pen.")


def test_each_kind_of_evidence_is_told_as_it_is():
    baskets = [["teapot", "soap"]] * 2 + [["teapot"], ["pen"], ["pen"], ["pen", "ink"]]
    shop = Asker(make_shop(TITLES, baskets, bundles=[(["teapot", "kite"], "", None)]))
    reasons = shop.reasons("teapot")
    assert reasons["soap"] == "In 2 of the 3 orders with Regency Teapot."
    assert reasons["kite"] == "In one of the shop's bundles with Regency Teapot."
    assert reasons["jug"] == "Its type, Milk Jug, goes with Regency Teapot."
    namesakes = Asker(make_shop({"a": "Harbour Kite", "b": "Harbour Soap"}))
    assert namesakes.reasons("a")["b"] == "Its title shares “harbour” with Harbour Kite."
    assert reasons["pen"] == "In 3 of the shop's orders overall."
    assert reasons["socks"] == "Not ordered yet, so there is little to go on."
    assert shop.reasons("ink")["pen"] == "In the one order with Bottled Ink."


def test_an_intent_is_claimed_only_by_what_fits_it():
    reasons = Asker(make_shop(TITLES, [["torch", "cells"]] * 3)).reasons("torch", intent="camping")
    assert reasons["tent"] == "It is used for going camping."
    assert "cells" not in reasons


def test_many_orders_are_cited_before_a_shared_word_even_at_chance():
    titles = {"naan": "Garlic Naan", "rice": "Garlic Rice", "dal": "Dal"}
    shop = Asker(make_shop(titles, [["naan", "rice"], ["naan"], ["rice"], ["dal"]] * 50))
    assert shop.reasons("naan")["rice"] == "In 50% of orders with Garlic Naan."


def test_shoppers_are_told_no_counts_and_often_only_when_it_is():
    baskets = [["teapot", "soap"]] * 20 + [["teapot", "pen"]] * 2 + [["teapot"]] * 20 + [["kite"]]
    told = {
        s.item: s.shopper_reason for s in Asker(make_shop(TITLES, baskets)).suggest("teapot", k=20)
    }
    assert told["soap"] == "Often bought with Regency Teapot."
    assert told["pen"] == "Also bought with Regency Teapot."
    assert not re.search(r"\d|order", " ".join(told.values()))
