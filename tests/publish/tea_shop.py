"""A small shop with sizes, a fixed set and deals of each shape, and its result folder."""

import numpy as np

from goeswith import Bundler
from goeswith.data import Bundle, Slot, filling
from goeswith.policy import Proposals
from goeswith.review import Review, edit
from tests.shops import make_shop, noise, shuffled

# By SKU: the title, and the price or that of each size.
PRODUCTS = {
    "pot": ("Teapot & Lid", 30),
    "jug": ("Milk Jug", 10),
    "apron": ("Apron", {"S": 20, "L": 20, "XXL": 26}),
    "mitt": ("Oven Mitt", {"S": 8, "L": 8}),
    **{f"jam{n}": (f"Jam {n}", 5) for n in range(6)},
    **{f"tea{n}": (f"Tea {n}", price) for n, price in enumerate((6, 6, 6, 12))},
    **{f"wax{n}": (f"Candle {n}", price) for n, price in enumerate((5, 10, 15, 20))},
    "pen": ("Pen", 9),
    "ink": ("Ink", 3),
    **{str(n): (f"Sundry {n}", 2) for n in range(20)},
}
JAMS, TEAS, CANDLES = ([s for s in PRODUCTS if s[:3] == kind] for kind in ("jam", "tea", "wax"))
BUNDLES = {
    "Tea Set": (Slot(("pot",)), Slot(("jug",), quantity=2)),
    "Cook's Set": (Slot(("apron",)), Slot(("mitt",))),
    "Any 3 Jams": (Slot(tuple(JAMS), "Jam", pick=3),),
    "Pot and Tea": (Slot(("pot",)), Slot(tuple(TEAS), "Tea")),
    "Any 2 Candles": (Slot(tuple(CANDLES), "Candle", pick=2),),
    "Jam and Tea": (Slot(tuple(JAMS[:2]), "Jam"), Slot(tuple(TEAS[:2]), "Tea")),
}


def sizes(sku):
    """By each variant's SKU: its size, if it has one, and its price."""
    prices = PRODUCTS[sku][1]
    if not isinstance(prices, dict):
        return {sku: (None, prices)}
    return {f"{sku}-{size}": (size, price) for size, price in prices.items()}


def discover(folder):
    """Pens sell with ink, though they are in no bundle."""
    shop = make_shop(
        {sku: title for sku, (title, _) in PRODUCTS.items()},
        shuffled([["pen", "ink"], ["pot", "jug"]] * 20 + [[s] for s in PRODUCTS] + noise(200, 20)),
        prices=np.array([min(price for _, price in sizes(s).values()) for s in PRODUCTS], float),
        variants={sku: tuple(sizes(sku)) for sku in PRODUCTS if sku not in sizes(sku)},
    )
    model = Bundler().fit(shop)
    entries = [
        model.policy.entry(Bundle(name, filling(slots), name, "a treat", layout=slots))
        for name, slots in BUNDLES.items()
    ]
    model.proposing(Proposals(bundles=entries)).save(folder)


def approve(folder, *names):
    edit(Review.open(folder).run, names, {"status": "approved"})
