from itertools import pairwise

import numpy as np
import pytest

from goeswith.completion import BlendedCompleter
from goeswith.completion.scorer import Scorer
from goeswith.store.state import read_state, write_state
from tests.completion.shops import Asker
from tests.shops import make_shop

BRANDS, EACH = 120, 6
BRAND_OF = np.arange(BRANDS * EACH) // EACH
HABIT = ["4", "400"]


@pytest.fixture(scope="module")
def store(minilm):
    """A title is a brand and a flavour, equally rare and in either order. Bundles keep to a brand.

    Only the first four products of a brand are in one.
    """
    rng = np.random.default_rng(0)
    words = ["".join(letters) for letters in rng.choice(list("bcdfghklm"), (2 * BRANDS, 7))]
    pairs = zip(BRAND_OF, BRANDS + rng.permutation(BRAND_OF), strict=True)
    titles = {
        str(item): " ".join(words[at] for at in rng.permutation(pair))
        for item, pair in enumerate(pairs)
    }
    bundles = [
        pair
        for first in range(0, len(titles), EACH)
        for pair in pairwise(map(str, range(first, first + 4)))
    ]
    labels = [(pair, "", None) for pair in bundles]
    return Asker(make_shop(titles, [HABIT] * 6 + bundles[30:70], bundles=labels), minilm)


def test_labels_teach_which_words_a_bundle_keeps_to(store):
    def share_of_its_brand(state):
        scorer, unlabelled = Scorer(store.signals.titles, state), store.everything[5::EACH, None]
        best = [np.argsort(-scorer.tied(cart))[: EACH - 1] for cart in unlabelled]
        return np.mean(BRAND_OF[best] == BRAND_OF[unlabelled])

    state = store.completer.state()
    assert share_of_its_brand({key: state[key] for key in state.keys() - {"rescorer"}}) < 0.85
    assert share_of_its_brand(state) > 0.95


def test_what_the_labels_teach_does_not_displace_repeated_orders(store):
    assert store.items(HABIT[0])[0] == HABIT[1]


def test_the_bulk_form_gives_the_rescored_answers(store):
    items = store.everything[-8:]
    each = store.completer.suggest_each(items, 3, store.everything)
    for item, bulk in zip(store.ids.texts(items), each, strict=True):
        assert [suggestion.item for suggestion in bulk] == store.items(item, k=3)


@pytest.mark.parametrize("cart", [[], ["5"], ["5", "77"]])
def test_a_restored_rescorer_gives_the_same_answers(store, tmp_path, cart):
    write_state(tmp_path, store.completer.state())
    restored = BlendedCompleter().restore(store.signals, read_state(tmp_path))
    assert restored.suggest(store.query(cart), 10, store.everything) == store.suggest(*cart)
