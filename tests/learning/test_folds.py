import numpy as np

from goeswith.data import row_of
from goeswith.learning.folds import label_folds, purchase_folds
from goeswith.ranking.features import BundleFeatures
from goeswith.signals import Signals
from tests.shops import make_shop

PAIRS = [[f"{n}a", f"{n}b"] for n in range(30)]
TITLES = {item: "" for pair in PAIRS for item in pair}


def test_a_hidden_session_leaves_with_its_order_and_bundles():
    labels = [(pair, "", n if n % 2 else None) for n, pair in enumerate(PAIRS)]
    hidden = []
    for rest, sessions in label_folds(Signals(make_shop(TITLES, PAIRS, bundles=labels))):
        items = [item for session in sessions for item in session.items]
        assert np.flatnonzero(rest.orders.counts == 0).tolist() == sorted(items)
        assert np.flatnonzero(rest.shop.bundle_items.sum(axis=0) == 0).tolist() == sorted(items)
        hidden += items
    assert sorted(hidden) == list(range(len(TITLES)))


def test_a_hidden_purchase_leaves_no_trace_in_the_orders():
    bought = [(f"c{c}", (c + step) % 30) for c in range(30) for step in range(4)]
    shop = make_shop(
        TITLES,
        baskets=[PAIRS[bundle] for _, bundle in bought],
        customers=[customer for customer, _ in bought],
        bundles=[(pair, "", None) for pair in PAIRS],
        bought=bought,
    )
    signals, count = Signals(shop), 0
    purchases = BundleFeatures(signals).purchases
    for rest, hidden in purchase_folds(signals, purchases, np.random.default_rng(0)):
        left = BundleFeatures(rest).histories(np.arange(30))
        for customer in range(30):
            kept = np.setdiff1d(row_of(purchases, customer), row_of(hidden, customer))
            assert set(row_of(left.bought, customer)) == set(kept)
            assert set(row_of(left.ordered, customer) // 2) == set(kept)
        count += hidden.nnz
    assert count == len(bought)
