import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from goeswith.completion import BlendedCompleter, Suggester
from goeswith.store.state import read_state, write_state
from goeswith.text import open_encoder
from tests.completion.shops import TITLES, Asker, habits
from tests.review.corner_shop import corner_shop
from tests.shops import make_shop

PLANTED = [["torch", "cells"], ["pen", "ink"], ["teapot", "soap", "kite"]]
BASKETS = habits(TITLES, PLANTED)
CUSTOMERS = [f"c{number % 70}" if number % 4 else None for number in range(len(BASKETS))]


@pytest.fixture(scope="module")
def store():
    return Asker(make_shop(TITLES, BASKETS, CUSTOMERS, np.arange(len(BASKETS)) // 3))


@pytest.mark.parametrize("titled", [True, False])
@pytest.mark.parametrize("orders", [60, 300, 6000])
def test_finds_planted_habits_whatever_the_titles_say(titled, orders):
    titles = TITLES if titled else dict.fromkeys(TITLES, "")
    shop = Asker(make_shop(titles, habits(TITLES, PLANTED, orders)))
    assert shop.items("torch")[0] == "cells"
    assert shop.items("ink")[0] == "pen"
    assert shop.items("teapot", "soap")[0] == "kite"


@pytest.fixture(params=["lexical", "minilm"])
def encoder(request):
    return (
        request.getfixturevalue("minilm") if request.param == "minilm" else open_encoder("lexical")
    )


def test_products_in_most_of_its_orders_come_before_a_like_title(encoder):
    offered = Asker(corner_shop(), encoder).items("pot", k=3)
    assert set(offered[:2]) == {"jug", "bowl"}
    assert offered[2] == "tray"


@pytest.mark.parametrize("orders", [20, 40, 100])
@pytest.mark.parametrize("seed", range(3))
def test_a_quiet_year_of_orders_outweighs_like_titles(encoder, orders, seed):
    titles = TITLES | {"tray": "Regency Tea Tray", "cup": "Regency Teacup"}
    baskets = habits(titles, [["teapot", "kite"], ["pen", "soap", "socks"]], orders, seed)
    shop = Asker(make_shop(titles, baskets, days=np.linspace(0, 364, orders)), encoder)
    # In 20 orders, a like title may trail the kite by a single order, and then it leads.
    assert "kite" in shop.items("teapot", k=2 if orders == 20 else 1)
    assert shop.items("kite")[0] == "teapot"


def test_a_best_seller_does_not_bury_a_true_partner():
    baskets = [[*basket, "socks"] if n % 5 < 2 else basket for n, basket in enumerate(BASKETS)]
    assert Asker(make_shop(TITLES, baskets)).items("torch")[0] == "cells"


def test_recent_habits_outweigh_old_ones():
    baskets = [["pen", "kite"]] * 120 + [["pen", "soap"]] * 100
    days = [0] * 120 + [300] * 100
    assert Asker(make_shop(TITLES, baskets)).items("pen")[0] == "kite"
    assert Asker(make_shop(TITLES, baskets, days=days)).items("pen")[0] == "soap"


def test_a_product_that_never_sold_is_completed_and_offered_by_its_title():
    sold = [item for item in TITLES if item not in ("tent", "stove")]
    shop = Asker(make_shop(TITLES, habits(sold, PLANTED)))
    assert shop.items("tent")[0] == "stove"


def test_meaning_links_titles_that_share_no_word(minilm):
    titles = TITLES | {
        "bag": "Down Sleeping Bag",
        "espresso": "Espresso Beans",
        "latte": "Coffee Grinder",
    }
    shop = Asker(make_shop(titles), minilm)
    assert shop.items("espresso")[0] == "latte"
    assert set(shop.items(k=2, intent="writing letters")) == {"pen", "ink"}


def test_categories_serve_a_shop_with_nothing_else():
    paths = ["Garden > Tools", "Desk > Paper", "Desk > Pens", "Garden > Seeds", "Garden > Tools"]
    shop = Asker(make_shop(dict.fromkeys("abcde", ""), categories=paths))
    assert shop.items("a")[0] == "d"
    assert shop.reasons("a")["e"] == "Listed under Tools, as is a."
    assert shop.items(k=1, intent="seeds") == ["d"]


def test_a_cart_that_matches_one_customer_brings_their_other_purchases():
    """Pairs can't tell: the teapot and the pen are each bought as often with either product."""
    histories = {
        "p": "teapot pen kite",
        "q": "teapot torch soap",
        "r": "socks pen soap",
        "s": "socks torch kite",
    }
    rows = [(f"{who}{n}", items.split()) for n in range(10) for who, items in histories.items()]
    shop = Asker(make_shop(dict.fromkeys(TITLES, ""), [b for _, b in rows], [c for c, _ in rows]))
    assert shop.items("teapot", "pen", among=["soap", "kite"])[0] == "kite"
    assert shop.items("teapot", "torch", among=["kite", "soap"])[0] == "soap"


@pytest.mark.parametrize("among", [None, ["torch", "cells", "pen"]])
def test_what_is_in_the_cart_is_never_offered(store, among):
    offered = store.items("torch", "cells", k=50, among=among)
    assert sorted(offered) == sorted(set(among or TITLES) - {"torch", "cells"})


def test_no_candidates_get_no_suggestions(store):
    assert store.suggest("torch", "pen", among=[]) == []


def test_an_empty_cart_gets_the_best_sellers():
    shop = Asker(make_shop(TITLES, [["soap"]] * 9 + [["kite"]] * 5 + [["pen"]]))
    assert shop.items(k=2) == ["soap", "kite"]


def test_an_intent_leads_with_or_without_a_cart(store):
    assert set(store.items(k=2, intent="camping")) == {"tent", "stove"}
    assert set(store.items("torch", intent="camping")) == {"tent", "stove"}


def test_an_intent_that_nothing_fits_gets_nothing(store):
    assert store.items("torch", intent="zzyzx") == []


def test_an_intent_finds_the_bundles_labelled_with_it():
    shop = Asker(make_shop(TITLES, bundles=[(["kite", "socks"], "windy picnic", None)]))
    assert set(shop.items(k=2, intent="picnic")) == {"kite", "socks"}


@given(
    cart=st.sets(st.sampled_from(list(TITLES)), max_size=5), intent=st.sampled_from([None, "ink"])
)
def test_suggestions_are_the_best_scores(store, cart, intent):
    scores = store.completer.score(store.query(sorted(cart), intent), store.everything)
    suggestions = store.suggest(*sorted(cart), k=4, intent=intent)
    assert [s.score for s in suggestions] == sorted(scores[scores > 0], reverse=True)[:4]
    assert [s.score for s in suggestions] == [
        *scores[store.ids.numbers(s.item for s in suggestions)]
    ]


def test_the_bulk_form_gives_the_same_answers(store):
    among = list(TITLES)[2:]
    each = store.completer.suggest_each(store.everything, 4, store.ids.numbers(among))
    assert each == [store.suggest(item, k=4, among=among) for item in TITLES]


def test_a_restored_completer_gives_the_same_answers(store, tmp_path):
    write_state(tmp_path, store.completer.method.state())
    restored = BlendedCompleter().restore(store.signals, read_state(tmp_path))
    query = store.query(["teapot", "pen"])
    suggested = Suggester(restored, store.signals).suggest(query, 10, store.everything)
    assert suggested == store.suggest("teapot", "pen")


@pytest.mark.parametrize("products", [1, 2])
@pytest.mark.parametrize("title", ["", "Teapot"])
@pytest.mark.parametrize("baskets", [[], [["a"]]])
def test_the_smallest_shops_fit(products, title, baskets):
    shop = Asker(
        make_shop(
            dict(zip("ab"[:products], [title, ""], strict=False)), baskets, ["c"] * len(baskets)
        )
    )
    assert shop.items("a") == list("ab"[1:products])
    assert shop.items("a", intent="tea") == []
    assert shop.grow("a", size=3) == tuple("ab"[:products])


def test_an_encoder_of_another_width_serves():
    class Initials:
        name = "initials"

        def encode(self, texts):
            return np.eye(7, dtype=np.float32)[[ord(text[0]) % 7 for text in texts]]

    assert Asker(make_shop(TITLES, BASKETS), Initials()).items("pen")[0] == "ink"


def test_a_bundle_grows_varied():
    mugs = {
        f"mug{n}": f"Regency {look} Mug" for n, look in enumerate(["Owl", "Fox", "Hare", "Wren"])
    }
    baskets = [list(mugs)] * 12 + [["mug0", "teapot", "jug"]] * 8 + BASKETS[:30]
    shop = Asker(make_shop(TITLES | mugs, baskets))
    assert set(shop.items("mug0", k=3)) < set(mugs)
    assert set(shop.grow("mug0", size=3)) == {"mug0", "teapot", "jug"}


def test_a_bundle_grows_from_an_intent_alone(store):
    assert set(store.grow(size=2, intent="camping")) == {"tent", "stove"}
    assert store.grow(size=2, intent="zzyzx") == ()
