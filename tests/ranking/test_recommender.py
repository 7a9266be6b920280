import numpy as np
import pytest

from goeswith.data import Query
from goeswith.ranking import BlendedRanker, Recommender
from goeswith.signals import Signals
from tests.shops import make_shop

TITLES = {
    "pot": "Teapot",
    "jug": "Milk Jug",
    "bowl": "Sugar Bowl",
    "scone": "Scone Mix",
    "fork": "Garden Fork",
    "glove": "Garden Gloves",
    "ink": "Black Ink",
    "paper": "Printer Paper",
    "lamp": "Brass Desk Lamp",
    "bulb": "Light Bulb",
    "lamp2": "Brass Floor Lamp",
}
BUNDLES = {
    "tea": ["pot", "jug", "bowl"],
    "garden": ["fork", "glove"],
    "office": ["ink", "paper"],
    "light": ["lamp", "bulb"],
}
ORDERS = [
    *((f"t{n}", ["pot", "jug", "bowl", *["scone"] * (n % 2)]) for n in range(20)),
    *((f"g{n}", ["fork", "glove"]) for n in range(60)),
    *((f"o{n % 4}", ["ink", "paper"]) for n in range(8)),
    ("ann", ["pot", "jug"]),
    ("bob", ["scone"]),
]


def ranker_of(orders, bundles=BUNDLES, **more):
    customers, baskets = [who for who, _ in orders], [basket for _, basket in orders]
    supplied = [(items, "", None) for items in bundles.values()]
    shop = make_shop(TITLES, baskets, customers, bundles=supplied, **more)
    signals, names = Signals(shop), list(bundles)
    ranker = Recommender(BlendedRanker().fit(signals), signals)

    def rank(customer=None, cart=(), k=10, candidates=names, wording="reason"):
        number = customer and shop.customers.find(customer)
        query = Query(items=shop.catalogue.ids.numbers(cart), customer=number)
        chosen = np.array([names.index(name) for name in candidates], int)
        ranked = ranker.recommend(query, k, chosen, bool(customer) and number is None)
        return {names[int(one.bundle.id)]: getattr(one, wording) for one in ranked}

    return rank


@pytest.fixture(scope="module")
def rank():
    return ranker_of(ORDERS)


def test_with_nothing_to_go_on_the_best_sellers_lead(rank):
    assert list(rank().items()) == [
        ("garden", "Bought together in 60 orders."),
        ("tea", "Bought together in 20 orders."),
        ("office", "Bought together in 8 orders."),
        ("light", "One of the shop's bundles; nobody has bought it yet."),
    ]


def test_best_sellers_lead_in_a_shop_of_guests():
    assert list(ranker_of([(None, basket) for _, basket in ORDERS])())[:2] == ["garden", "tea"]


def test_an_unknown_customer_gets_the_best_and_is_told_so_without_their_id(rank):
    ranked = rank("eve@example.com")
    assert list(ranked) == list(rank())
    assert all("unknown" in reason and "eve" not in reason for reason in ranked.values())


@pytest.mark.parametrize(
    ("customer", "cart", "bundle", "reason"),
    [
        ("ann", [], "tea", "You bought Teapot and Milk Jug."),
        (
            "bob",
            [],
            "tea",
            "Sugar Bowl is in 10 of the 11 orders with Scone Mix, which you bought.",
        ),
        (None, ["ink"], "office", "Your cart already has Black Ink."),
        (None, ["lamp"], "light", "Your cart already has Brass Desk Lamp."),
        ("ann", ["ink"], "office", "Your cart already has Black Ink."),
        (
            None,
            ["scone"],
            "tea",
            "Sugar Bowl is in 10 of the 11 orders with Scone Mix, which is in your cart.",
        ),
        ("o1", [], "office", "You have bought this set before."),
    ],
)
def test_the_best_bundle_comes_with_the_fact_that_put_it_first(
    rank, customer, cart, bundle, reason
):
    assert rank(customer, cart, k=1) == {bundle: reason}


def test_shoppers_are_told_no_counts_nor_that_they_are_unknown(rank):
    assert rank("eve", ["scone"], wording="shopper_reason") == {
        "tea": "Sugar Bowl is often bought with Scone Mix, which is in your cart.",
        "garden": "Often bought together.",
        "office": "Often bought together.",
        "light": "One of our sets.",
    }


def test_a_few_of_many_orders_are_not_called_often():
    orders = [(None, ["scone", "fork"])] * 4 + [(None, ["scone"])] * 80 + [(None, ["ink"])] * 900
    assert "Scone" not in ranker_of(orders)(cart=["scone"])["garden"]


def test_titles_rank_bundles_for_a_shop_without_orders():
    reason = "Brass Desk Lamp is similar to Brass Floor Lamp, which is in your cart."
    assert ranker_of([])(cart=["lamp2"], k=1) == {"light": reason}


def test_a_bundle_that_is_whole_in_the_cart_is_not_offered(rank):
    assert set(rank(cart=["fork", "glove", "pot"])) == {"tea", "office", "light"}


def test_a_bundle_is_offered_again_only_if_customers_come_back_for_it(rank):
    assert "garden" not in rank("g1")
    assert "office" in rank("o1")


def test_only_candidates_are_offered_and_none_is_padding(rank):
    assert set(rank("ann", k=50, candidates=["light", "garden"])) == {"light", "garden"}
    assert rank("ann", candidates=[]) == {}


def test_a_few_bundle_orders_show_which_bundles_share_buyers():
    bought = [(f"c{n}", bundle) for n in range(12) for bundle in (n % 2, n % 2 + 2)]
    rank = ranker_of([], bought=[*bought, ("new", 1)])
    assert rank("new", k=1) == {
        "light": "Customers who bought bundle 1, as you did, also bought this."
    }
    assert "garden" not in rank("new")
    assert rank(k=1) == {"garden": "Bought by 7 customers."}


def test_recent_orders_count_for_more():
    orders = [("old", ["pot"]), ("new", ["ink"]), ("old", ["ink"]), ("new", ["pot"])]
    bundles = {"tea": ["pot", "jug"], "office": ["ink", "paper"]}
    rank = ranker_of([*orders, (None, ["bulb"])], bundles, days=[0, 0, 400, 400, 400])
    assert (*rank("old", k=1), *rank("new", k=1)) == ("office", "tea")


def test_a_shop_without_bundles_is_offered_none():
    rank = ranker_of(ORDERS, {})
    assert rank("ann", ["pot"]) == rank() == {}
