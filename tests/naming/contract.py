"""What every naming method must do. A subclass supplies the `method` fixture."""

import re

import numpy as np
import pytest

from goeswith.signals import Signals
from tests.shops import make_shop

TITLES = [
    "ORCHARD TEAPOT 1.2L",
    "SET OF 4 ORCHARD TEACUPS",
    "ORCHARD MILK JUG OR-1182",
    "Summit Tent for 2",
    "Summit Sleeping Bag (Pack of 1)",
    "",
]


def signals_of(titles, **products):
    return Signals(make_shop({f"S{n}": title for n, title in enumerate(titles)}, **products))


class NamerContract:
    def test_fit_returns_the_method(self, method):
        assert method.fit(signals_of(TITLES)) is method

    @pytest.mark.parametrize("items", [[0, 1, 2], [3, 4], [0, 4], [3], [5], range(6)])
    @pytest.mark.parametrize("n", [1, 5])
    def test_gives_up_to_n_distinct_names_without_codes_or_other_brands(self, method, items, n):
        names = method.fit(signals_of(TITLES)).names(np.array(items), "", n)
        assert 1 <= len(names) <= n
        assert len({name.casefold() for name in names}) == len(names)
        for name in names:
            assert re.fullmatch(r"[A-Z][A-Za-z &,':!-]{2,39}", name)
            assert not {"Pack", "More", "Or"} & set(name.split())
        others = {"Orchard", "Summit"} - {w.title() for i in items for w in TITLES[i].split()}
        assert others.isdisjoint(" ".join(names).split())

    @pytest.mark.parametrize(("items", "word"), [([0, 1, 2], "Orchard"), ([3, 4], "Summit")])
    def test_finds_the_word_that_the_titles_share(self, method, items, word):
        names = method.fit(signals_of(TITLES)).names(np.array(items), "", 5)
        assert any(word in name for name in names)

    def test_the_order_of_products_does_not_matter(self, method):
        method.fit(signals_of(TITLES))
        assert method.names(np.array([0, 1, 2]), "", 3) == method.names(np.array([2, 0, 1]), "", 3)

    def test_a_second_fit_starts_afresh(self, method):
        method.fit(signals_of(TITLES)).fit(signals_of(["Harbour Mop", "Harbour Bucket"]))
        assert "Orchard" not in " ".join(method.names(np.array([0, 1]), "", 5))
