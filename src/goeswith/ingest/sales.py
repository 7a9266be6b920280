"""From order exports to the lines that were really sold, and the account of the rest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from goeswith.data import Dropped, Floats, Indices, InputError, Reading
from goeswith.ingest import limits
from goeswith.ingest.asking import unclear
from goeswith.ingest.column import Column
from goeswith.ingest.dates import NO_TIME
from goeswith.ingest.gather import Rows, gather
from goeswith.ingest.grouping import Groups, group_lines
from goeswith.ingest.items import describe_items, drop_non_products
from goeswith.ingest.ledger import Ledger, Reason
from goeswith.ingest.lines import Lines, parse_lines
from goeswith.ingest.numbers import currencies
from goeswith.ingest.options import Options
from goeswith.ingest.plan import Plan
from goeswith.ingest.products import Products
from goeswith.ingest.returns import apply_returns
from goeswith.ingest.statuses import drop_unsold
from goeswith.ingest.words.headers import ITEM_PARTS

_LABEL_CHARACTERS = 80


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


def read_sales(
    plans: Sequence[Plan], products: Products, options: Options, notes: list[str]
) -> Sales:
    rows = gather(plans)
    ledger = Ledger(len(rows))
    lines = parse_lines(rows, plans, options, ledger, products)
    currency = currencies(rows["currency"], rows["price"], rows["total"]).commonest
    for parsed in ("quantity", "price", "total", *ITEM_PARTS):
        rows.columns.pop(parsed, None)
    groups = group_lines(rows, lines, plans, ledger)
    drop_unsold(rows, lines, groups, plans, ledger)
    items = describe_items(rows, lines, products, ledger)
    drop_non_products(items, rows, lines, groups, products, options, ledger)
    apply_returns(lines, groups, rows["reverses"], ledger)
    by_customer = all(plan.by_customer for plan in plans)
    ledger.drop(groups.order == 0, Reason.NO_CUSTOMER if by_customer else Reason.NO_ORDER)
    dropped = ledger.account(lines.item.codes, lambda code: _label(*items.row(code)[:2]))
    places = _places(rows, groups)
    rows.columns.clear()
    if not ledger.live.any():
        raise InputError(_nothing_left(plans, dropped))

    if (largest := _largest(lines, groups, ledger)) > limits.ORDER_PRODUCTS:
        raise unclear(
            f"One order has {largest:,} products, and the limit is {limits.ORDER_PRODUCTS:,}: "
            "the wrong column may have been taken for the order.",
            *(plans[0].table, "orders", plans[0].shape.positions, ["order"]),
        )
    numbered = all("order" in plan.shape.positions for plan in plans)
    kept = np.flatnonzero(ledger.live)
    firsts, times, place = _sequence(lines, groups, kept, numbered or by_customer, ledger)
    private = groups.ids.values.str.contains("@", literal=True).any()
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
        customers=lines.customer.take(firsts),
        times=times,
        ids=groups.ids.take(firsts) if numbered and not private else None,
        currency=currency,
        reading=reading,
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


def _largest(lines: Lines, groups: Groups, ledger: Ledger) -> int:
    longest = np.bincount(groups.order[ledger.live]).argmax()
    return len(np.unique(lines.item.codes[ledger.live & (groups.order == longest)]))


def _places(rows: Rows, groups: Groups) -> Indices:
    """A number for each order's channel and store together."""
    channel, store = (
        0 if rows[part].empty else groups.most(rows[part].codes) for part in ("channel", "store")
    )
    return (np.zeros(groups.count, np.int64) + channel << 32) + store


def _renumbered(places: Indices) -> Indices | None:
    distinct, numbers = np.unique(places, return_inverse=True)
    return numbers.astype(np.int32) if len(distinct) > 1 else None


def _label(id_: str, title: str | None) -> str:
    return (id_ if title in (None, id_) else f"{id_} ({title})")[:_LABEL_CHARACTERS]


def _nothing_left(plans: Sequence[Plan], dropped: Sequence[Dropped]) -> str:
    name = plans[0].table.name if len(plans) == 1 else "The export"
    counts = [f"{one.reason}: {one.rows:,}" for one in dropped if one.reason != Reason.EMPTY.value]
    if not counts:
        return f"{name} has a header but no rows, so there are no orders to read."
    return f"{name} has no orders left once rows are dropped ({'; '.join(counts)})."
