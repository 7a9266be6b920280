"""From order exports to the lines that were really sold, and the account of the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from goeswith.data import Dropped, Floats, Indices, InputError, Mask, Reading
from goeswith.data.offers import BundleSales
from goeswith.ingest import limits
from goeswith.ingest.column import CELL, Column
from goeswith.ingest.dates import DAY, NO_TIME
from goeswith.ingest.gather import Rows
from goeswith.ingest.grouping import Groups, group_lines
from goeswith.ingest.items import describe_items, drop_non_products
from goeswith.ingest.ledger import Ledger, Reason
from goeswith.ingest.lines import Lines, parse_lines
from goeswith.ingest.numbers import currencies
from goeswith.ingest.offers import own_lines
from goeswith.ingest.options import Options
from goeswith.ingest.personal import naming_the_buyer
from goeswith.ingest.plan import Plan
from goeswith.ingest.products import Products
from goeswith.ingest.returns import apply_returns
from goeswith.ingest.shapes import BasketLines, Matrix
from goeswith.ingest.statuses import drop_unsold
from goeswith.ingest.words.headers import ITEM_PARTS

_LABEL_CHARACTERS = 80
_USUAL_LINES = 100
_TILL_ORDERS = 50


@dataclass(frozen=True, eq=False, kw_only=True)
class Sales:
    items: pl.DataFrame  # id, product, title and traits; it may have items that no line does
    # For each line:
    item: Indices
    order: Indices
    price: Floats
    revenue: Floats
    quantity: Floats
    # For each order, oldest first:
    customers: Column  # blank in orders that are kept from an earlier run
    times: Indices | None
    ids: Column | None
    places: Indices | None

    currency: str
    reading: Reading
    not_products: Sequence[str] = ()  # ids that the orders show to be fees or gifts
    bundles: BundleSales = field(default_factory=BundleSales)


def read_sales(
    rows: Rows, plans: Sequence[Plan], products: Products, options: Options, notes: list[str]
) -> Sales:
    ledger = Ledger(len(rows))
    lines = parse_lines(rows, plans, options, ledger, products)
    paid_in = currencies(rows["currency"], rows["price"], rows["total"])
    for parsed in ("quantity", "price", "total", *ITEM_PARTS):
        rows.columns.pop(parsed, None)
    groups = group_lines(rows, lines, plans, ledger)
    lines.personal = naming_the_buyer(rows, lines, groups)
    drop_unsold(rows, lines, groups, plans, ledger)
    items = describe_items(rows, lines, products, ledger)
    # Nobody types into a list of baskets or a matrix.
    typed = not any(isinstance(plan.shape, BasketLines | Matrix) for plan in plans)
    options = replace(options, one_offs=options.one_offs or not typed)
    bundles, parts = own_lines(items, lines, groups, options.offers)
    with ledger.sparing(bundles | parts):
        not_products, private = drop_non_products(
            items, rows, lines, groups, products, options, ledger
        )
    currency = _main_currency(paid_in, lines, groups, products, ledger)
    apply_returns(lines, groups, rows, ledger)
    ledger.drop(parts & ~groups.any(bundles & ledger.live), Reason.REFUNDED)
    by_customer = all(plan.by_customer for plan in plans)
    ledger.drop(groups.order == 0, Reason.NO_CUSTOMER if by_customer else Reason.NO_ORDER)
    dropped = ledger.account(lines.item.codes, lambda code: _label(*items.row(code)[:2]), private)
    places = _places(rows, groups)
    rows.columns.clear()
    if not ledger.live.any():
        raise InputError(_nothing_left(plans, dropped))

    _check_sizes(lines, groups, plans[0], options, ledger.live)
    numbered = all("order" in plan.shape.positions for plan in plans)
    kept = np.flatnonzero(ledger.live)
    firsts, times, place = _sequence(lines, groups, kept, numbered or by_customer, ledger)
    customers = (
        _without_tills(lines, firsts, times, ledger) if numbered else lines.customer.take(firsts)
    )
    addressed = groups.ids.values.str.contains("@", literal=True).any()
    reading = Reading(
        files=tuple(dict.fromkeys(plan.table.name for plan in plans)),
        layout=", ".join(dict.fromkeys(plan.layout.name for plan in plans if plan.has_items)),
        columns={part: header for plan in plans[::-1] for part, header in plan.columns.items()},
        rows_read=len(rows),
        dropped=dropped,
        notes=(*notes, *ledger.notes),
    )
    return Sales(
        items=items,
        item=lines.item.codes[kept],
        order=place[groups.order[kept]],
        price=lines.price[kept],
        revenue=lines.revenue[kept],
        quantity=lines.quantity[kept],
        places=_renumbered(places[groups.order[firsts]]),
        customers=customers,
        times=times,
        ids=groups.ids.take(firsts) if numbered and not addressed else None,
        currency=currency,
        reading=reading,
        not_products=not_products,
    )


def _sequence(
    lines: Lines, groups: Groups, kept: Indices, keyed: bool, ledger: Ledger
) -> tuple[Indices, Indices | None, Indices]:
    """A row and the time of each order, oldest first, and each group's place among them.

    Orders of the same moment go by their ids, so that the order of the files cannot matter.
    """
    first = np.zeros(groups.count, np.int64)
    first[groups.order[kept[::-1]]] = kept[::-1] + 1
    firsts = np.sort(first[first > 0]) - 1
    times = groups.least(lines.time, ledger.live)[groups.order[firsts]]
    undated = np.count_nonzero(times == NO_TIME)
    dated = undated <= len(times) / 2
    if dated:
        times = pl.Series(times).replace(NO_TIME, None).forward_fill().backward_fill().to_numpy()
        digits = groups.ids.values.str.len_bytes().fill_null(0).to_numpy()[groups.ids.codes[firsts]]
        by_time = np.lexsort((groups.order[firsts], digits, times) if keyed else (times,))
        firsts, times = firsts[by_time], times[by_time]
    if 0 < undated < len(times):
        outcome = "each has that of the order before it" if dated else "so dates are not used"
        ledger.notes.append(f"Orders without a date: {undated:,}; {outcome}.")
    place = np.zeros(groups.count, np.int32)
    place[groups.order[firsts]] = np.arange(len(firsts))
    return firsts, times if dated else None, place


def _check_sizes(lines: Lines, groups: Groups, plan: Plan, options: Options, live: Mask) -> None:
    """Huge orders, or long ones that repeat their products, show a wrong order column."""
    sizes = np.bincount(groups.order[live])
    largest = len(np.unique(lines.item.codes[live & (groups.order == sizes.argmax())]))
    usual = np.median(sizes[groups.order[live][:: 1 + len(live) // 1000]])
    not_chosen = "order" in plan.columns.keys() - options.columns
    if largest > limits.ORDER_PRODUCTS:
        fault = f"One order has {largest:,} products, and the limit is {limits.ORDER_PRODUCTS:,}"
    elif usual > max(_USUAL_LINES, 2 * largest) and largest > 10 and not_chosen:
        fault = f"Most lines are in orders of {usual:,.0f} lines or more"
    else:
        return
    message = f"{fault}, so the wrong column may have been taken for the order: name the right one."
    raise plan.unclear(message, "order")


def _main_currency(
    paid_in: Column, lines: Lines, groups: Groups, products: Products, ledger: Ledger
) -> str:
    """That of the products file, or else of most orders. Amounts in any other are forgotten."""
    if len(paid_in.values) <= 2:
        return paid_in.commonest
    orders = Column(paid_in.values, np.maximum(groups.most(paid_in.codes, ledger.live), 0))
    main = products.currency if products.currency in paid_in.values else orders.commonest
    foreign = orders.where(CELL.ne(main))
    lines.price = np.where(foreign[groups.order], np.nan, lines.price)
    lines.revenue[foreign[groups.order]] = 0
    if foreign.any():
        ledger.notes.append(
            f"Orders in a currency other than {main}: {foreign.sum():,}. They show what is bought "
            "together, but are left out of prices and revenue."
        )
    return main


def _without_tills(lines: Lines, firsts: Indices, times: Indices | None, ledger: Ledger) -> Column:
    """Each order's customer, unless it is an account that stands for everyone who walks in."""
    customers = lines.customer.take(firsts)
    orders = np.bincount(customers.codes, minlength=2)
    busy = np.flatnonzero(orders[1:] >= max(_TILL_ORDERS, len(firsts) / 20)) + 1
    for account in busy:
        own, count = customers.codes == account, orders[account]
        days = count if times is None else len(np.unique(times[own] // DAY))
        bought = np.unique(lines.item.codes[ledger.live & (lines.customer.codes == account)])
        # One keen customer buys a few things again and again; a till sells the whole range.
        wide = 3 * len(bought) > np.count_nonzero(np.bincount(lines.item.codes[ledger.live]))
        typical = np.median(orders[1:][orders[1:] > 0])
        if wide and (2 * count > len(firsts) or count >= 3 * days or count >= 20 * typical):
            ledger.notes.append(
                f"One account has {count:,} orders: it is taken for a till, not a customer."
            )
            customers = customers.without(own)
    return customers


def _places(rows: Rows, groups: Groups) -> Indices:
    """A number for each order's channel and store together."""
    places = np.zeros(groups.count, np.int64)
    for column in (rows[part] for part in ("channel", "store") if not rows[part].empty):
        place = groups.most(column.codes)
        # One that differs within orders is a product's shelf or origin.
        if (groups.least(column.codes, column.filled) < place).mean() < 0.05:
            places = places << 32 | np.maximum(place, 0)
    return places


def _renumbered(places: Indices) -> Indices | None:
    distinct, numbers = np.unique(places, return_inverse=True)
    return numbers.astype(np.int32) if 1 < len(distinct) <= 10 + len(places) / 20 else None


def _label(id_: str, title: str | None) -> str:
    return (id_ if title in (None, id_) else f"{id_} ({title})")[:_LABEL_CHARACTERS]


def _nothing_left(plans: Sequence[Plan], dropped: Sequence[Dropped]) -> str:
    name = plans[0].table.name if len(plans) == 1 else "The export"
    counts = [f"{one.reason}: {one.rows:,}" for one in dropped if one.reason != Reason.EMPTY.value]
    if not counts:
        return f"{name} has a header but no rows, so there are no orders to read."
    return f"{name} has no orders left once rows are dropped ({'; '.join(counts)})."
