"""Which order each line belongs to."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from goeswith.data import Indices, Mask
from goeswith.ingest.column import Column
from goeswith.ingest.dates import DAY, NO_TIME
from goeswith.ingest.gather import Rows
from goeswith.ingest.ledger import Ledger
from goeswith.ingest.lines import Lines
from goeswith.ingest.plan import Plan
from goeswith.ingest.words.headers import BUYER_PARTS


@dataclass(frozen=True, eq=False)
class Groups:
    order: Indices  # for each row; 0 where it has none
    count: int  # one more than the highest
    ids: Column  # each row's order id

    def any(self, rows: Mask) -> Mask:
        """The rows that share an order with one of these, and these themselves."""
        if not rows.any():
            return rows
        marked = np.zeros(self.count, bool)
        marked[self.order[rows]] = True
        marked[0] = False
        return marked[self.order] | rows

    def least(self, values: Indices, rows: Mask | slice = slice(None)) -> Indices:
        """For each order its lowest value, or the type's highest if it has none of these rows."""
        least = np.full(self.count, np.iinfo(values.dtype).max, values.dtype)
        np.minimum.at(least, self.order[rows], values[rows])
        return least

    def most(self, values: Indices, rows: Mask | slice = slice(None)) -> Indices:
        most = np.full(self.count, np.iinfo(values.dtype).min, values.dtype)
        np.maximum.at(most, self.order[rows], values[rows])
        return most


def group_lines(rows: Rows, lines: Lines, plans: Sequence[Plan], ledger: Ledger) -> Groups:
    """Also gives each line its order's customer and time, where only one row had them."""
    ids = _filled_down(rows, lines, ledger)
    groups = Groups(ids.codes, len(ids.values), ids)
    dated = lines.time != NO_TIME
    for part in ("store", "till"):
        if not rows[part].empty and _counts_its_own(groups, rows[part], lines):
            ledger.notes.append(f"Each {part} numbers its own orders, so they are kept apart.")
            place = rows[part].codes
            place = np.where(place > 0, place, place[_last_where(place > 0)])
            groups = _with_pairs(groups, ids.filled, groups.order, place)
    if _numbers_start_again(groups, rows, lines, ledger.live & dated & (lines.quantity > 0)):
        ledger.notes.append("Order numbers come again on other days, so each day's are kept apart.")
        time = np.where(dated, lines.time, lines.time[_last_where(dated)])
        groups = _with_pairs(groups, ids.filled, groups.order, time // DAY)
    if any(plan.by_customer for plan in plans):
        chosen = rows.spread([plan.by_customer for plan in plans]).astype(bool)
        timed = rows.spread(["time" in plan.shape.positions for plan in plans]).astype(bool)
        if (
            np.count_nonzero(chosen & timed & dated)
            < np.count_nonzero(chosen & timed & ledger.live) / 2
        ):
            message = "There is no order column, and most dates cannot be read: name either column."
            raise plans[0].unclear(message, "order")
        chosen &= lines.customer.filled & (dated | ~timed)
        groups = _with_pairs(groups, chosen, lines.customer.codes, lines.time // DAY)
        ledger.notes.append(
            "There is no order column, so a basket is a customer's "
            + ("day." if dated.any() else "whole history.")
        )
    grouped = groups.order > 0
    if not lines.customer.empty:
        codes = lines.customer.codes
        codes = np.where(grouped, groups.most(codes)[groups.order], codes)
        lines.customer = Column(lines.customer.values, codes)
    if dated.any() and len(undated := np.flatnonzero(~dated & grouped)):
        lines.time[undated] = groups.least(lines.time)[groups.order[undated]]
    return groups


def _last_where(rows: Mask) -> Indices:
    """For each row, the nearest of these rows at or above it."""
    return np.maximum.accumulate(np.where(rows, np.arange(len(rows)), 0))


def _filled_down(rows: Rows, lines: Lines, ledger: Ledger) -> Column:
    """Some reports write an order's number on its first line only."""
    ids = rows["order"]
    numbered = ids.filled
    blank = ledger.live & ~numbered & lines.item.filled
    if ids.empty or not blank.any():
        return ids
    first = ids.codes[ledger.live & numbered & lines.item.filled]
    if (first[1:] == first[:-1]).any():
        return ids
    above = _last_where(numbered)
    for part in ("time", *BUYER_PARTS, "event"):
        blank &= ~rows[part].filled | (rows[part].codes == rows[part].codes[above])
    if blank.any():
        ledger.notes.append("Lines without an order number were put with the order above them.")
    return Column(ids.values, np.where(blank, ids.codes[above], ids.codes))


def _counts_its_own(groups: Groups, place: Column, lines: Lines) -> bool:
    """Whether places share order numbers. One order sent from two has a single time."""
    rows = place.filled & (groups.order > 0) & (lines.quantity > 0)
    shared = groups.least(place.codes, rows) < groups.most(place.codes, rows)
    if not shared.any():
        return False
    first, last = (end(lines.time, rows)[shared] for end in (groups.least, groups.most))
    if ((first != last) & (last != NO_TIME)).mean() > 0.5:
        return True
    # Without a clock, the place may be a shelf, which goes with the product.
    pairs = pl.DataFrame({"item": lines.item.codes[rows], "place": place.codes[rows]}).unique()
    one, other = (end(lines.customer.codes, rows)[shared] for end in (groups.least, groups.most))
    untimed = (first % DAY == 0) | (first == NO_TIME)
    return bool(
        (untimed & ((one != other) | (one == 0))).mean() > 0.5
        and pairs["item"].is_duplicated().any()
    )


def _numbers_start_again(groups: Groups, rows: Rows, lines: Lines, sales: Mask) -> bool:
    """Whether a till counts from 1 each day, or two shops' files use the same numbers."""
    sales = sales & (groups.order > 0)
    first, last = groups.least(lines.time, sales), groups.most(lines.time, sales)
    seen = first != NO_TIME
    reused = seen & (last - first > DAY / 2) & (last // DAY > first // DAY)
    if not reused.any():
        return False
    if len(rows.counts) > 1:
        table = rows.spread(range(len(rows.counts)))
        shared = seen & (groups.least(table, sales) != groups.most(table, sales))
        seen = shared if shared.any() else seen
    if np.count_nonzero(reused & seen) <= np.count_nonzero(seen) / 2:
        return False
    # If lines seldom share a day, each has a date of its own, and the number is to be trusted.
    days = pl.DataFrame({"order": groups.order[sales], "day": lines.time[sales] // DAY})
    return len(days) >= 1.3 * days.n_unique()


def _with_pairs(groups: Groups, rows: Mask, codes: Indices, days: Indices) -> Groups:
    """These rows regrouped by code and day."""
    day = np.minimum(days[rows], 1 << 20) + (1 << 20)
    pairs, number = np.unique(codes[rows].astype(np.int64) << 32 | day, return_inverse=True)
    order = groups.order.copy()
    order[rows] = groups.count + number
    return Groups(order, groups.count + len(pairs), groups.ids)
