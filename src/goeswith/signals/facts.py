"""How reasons word the orders that two products share."""

OFTEN_ORDERS, OFTEN_SHARE = 5, 0.1
_ORDERS_FOR_A_SHARE = 20  # below this, a percentage would claim more than the orders know


def share_of_orders(together: int, orders: int) -> str:
    """As in "In ... with Teapot", where the teapot has so many orders."""
    if orders >= _ORDERS_FOR_A_SHARE and 100 * together >= orders:
        return f"{round(100 * together / orders)}% of orders"
    return "the one order" if orders == 1 else f"{together:,} of the {orders:,} orders"


def is_often(together: int, orders: int) -> bool:
    return together >= max(OFTEN_ORDERS, OFTEN_SHARE * orders)
