"""A shop as plain values that can be compared."""

from goeswith.data import row_of


def baskets(shop):
    """In the order of the orders."""
    rows = (row_of(shop.orders.baskets, row) for row in range(len(shop.orders)))
    return [list(shop.catalogue.ids.texts(row)) for row in rows]


def dropped(shop):
    return {one.reason: one.rows for one in shop.reading.dropped}


def by_id(shop, field):
    return dict(zip(shop.catalogue.ids, getattr(shop.catalogue, field), strict=True))


def everything(shop):
    orders = shop.orders
    return {
        "baskets": baskets(shop),
        "ids": orders.ids,
        "titles": by_id(shop, "titles"),
        "prices": str(shop.catalogue.prices.tolist()),
        "customers": orders.customers.tolist(),
        "times": None if orders.times is None else orders.times.tolist(),
        "revenue": None if orders.revenue is None else orders.revenue.round(2).tolist(),
    }
