"""The tuned settings of detection, completion and ranking, all chosen on validation data."""

from collections.abc import Mapping
from typing import NamedTuple


class Boosting(NamedTuple):
    trees: int
    rate: float
    l2: float = 10
    feature_share: float = 0.3
    random_splits: bool = False  # smooths the trees, which matters with few examples


class Settings(NamedTuple):
    """The shipped weights were trained under the defaults."""

    # Detection.
    pair_trees: Boosting = Boosting(200, 0.05, random_splits=True)
    set_trees: Boosting = Boosting(200, 0.04, random_splits=True)
    subsets: int = 32  # of a cart, that the second model judges
    bundle_share: float = 0.08  # of its rarer product's orders, at which a pair is at even odds
    least_cohesion: float = 0.2  # the mean probability of a bundle's pairs
    # What its strongest pair needs, by the shop's orders a product. Where orders abound, a bundle
    # would have shown in them, and a mere likeness is more often the shop's trade.
    orders_a_product: tuple[float, float] = (2, 20)
    least_strongest_pair: tuple[float, float] = (0.25, 0.7)
    least_share_of_best: float = 0.4  # of the best bundle's confidence

    # Completion.
    completion_trees: Boosting = Boosting(160, 0.12, l2=50)
    habit_weight: float = 12  # of the cube of a candidate's share of the cart's orders
    candidates: int = 48
    lines_read: int = 4000  # of the latest orders of each product in a cart

    # Ranking: the linear score of any shop, and the one that a shop's own trees start from.
    ranking_trees: Boosting = Boosting(200, 0.08, l2=30)
    ranking_weights: Mapping[str, float] = {
        **{"cart_share": 4.3, "cart_cooccurrence": 5.5, "cart_titles": 2.0},
        **{"share": 2.1, "cooccurrence": 2.9, "titles": 1.0, "peers": 1.0, "again": 1.0},
        **{"buyers": 0.2, "orders": 0.4},
    }
    collaborative_weights: Mapping[str, float] = {
        **{"buyers": 0.5, "ease": 0.5, "buyer_factors": 1.0, "product_factors": 0.5},
        **{"bundle_factors": 1.0, "overlap": 2.5, "contents": 1.5, "share": 1.5, "shared": 0.25},
        "titles": 1.0,
    }


SETTINGS = Settings()
