"""Small shops built in memory."""

import numpy as np

from goeswith.data import GUEST, Bundle, BundleOrders, Catalogue, Customers, Orders, Session, Shop


def make_shop(titles, baskets=(), customers=None, days=None, bundles=(), bought=(), **products):
    """A shop from ids.

    titles: {item: title}. baskets: lists of items, oldest first, with a customer (or None) and a
    day number each. bundles: (items, intent, number of the basket it was labelled in, or None),
    which get the ids "0", "1"... bought: (customer, bundle number). products: catalogue columns.
    """
    catalogue = Catalogue.of(list(titles), titles=list(titles.values()), **products)
    rows = [catalogue.ids.numbers(basket) for basket in baskets]
    names = list(dict.fromkeys(filter(None, [*(customers or ()), *(who for who, _ in bought)])))
    number = {name: position for position, name in enumerate(names)}
    buyers = None if customers is None else [number.get(name, GUEST) for name in customers]
    start, day = np.datetime64("2025-01-01T12:00:00"), np.timedelta64(86400, "s")
    times = None if days is None else start + np.asarray(days, int) * day
    labelled = {}
    for position, (_, _, basket) in enumerate(bundles):
        if basket is not None:
            labelled.setdefault(basket, []).append(position)
    return Shop(
        catalogue=catalogue,
        orders=Orders.of(rows, len(catalogue), buyers, times),
        customers=Customers.from_ids(names),
        bundles=[Bundle(str(n), tuple(b[0]), intent=b[1]) for n, b in enumerate(bundles)],
        sessions=[Session(tuple(rows[n].tolist()), tuple(held)) for n, held in labelled.items()],
        bundle_orders=BundleOrders(
            np.array([number[who] for who, _ in bought], np.int32),
            np.array([bundle for _, bundle in bought], np.int32),
        ),
    )


def untitled(products):
    """Products "0", "1"... with no titles."""
    return {str(number): "" for number in range(products)}


def noise(orders, products, seed=0):
    """Baskets of one to four of `untitled(products)`, drawn at random."""
    rng = np.random.default_rng(seed)
    sizes = rng.integers(1, 5, orders)
    return [[str(item) for item in rng.choice(products, size, replace=False)] for size in sizes]


def shuffled(baskets):
    return [baskets[row] for row in np.random.default_rng(0).permutation(len(baskets))]
