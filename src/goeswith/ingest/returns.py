"""Taking returns off the sales that they undo, wherever in the files those are."""

import numpy as np
import polars as pl

from goeswith.data import Indices, Mask
from goeswith.ingest.dates import DAY, NO_TIME
from goeswith.ingest.gather import Rows
from goeswith.ingest.grouping import Groups
from goeswith.ingest.ledger import Ledger, Reason
from goeswith.ingest.lines import Lines

_PURCHASES_SEARCHED = 50  # keeps an account that stands for every walk-in customer quick
_NOTHING = 1e-4


def apply_returns(lines: Lines, groups: Groups, rows: Rows, ledger: Ledger) -> None:
    """Drop the returns and the lines that they undo in full, and lower the others' revenue."""
    partly = np.flatnonzero(ledger.live & (lines.sent_back > 0) & (lines.quantity > 0))
    lines.revenue[partly] *= 1 - lines.sent_back[partly] / lines.quantity[partly]
    lines.quantity[partly] -= lines.sent_back[partly]
    returns = np.flatnonzero(ledger.live & (lines.quantity < 0))
    ledger.drop(lines.quantity < 0, Reason.RETURN)
    if not len(returns):
        return
    undone = _orders_undone(lines, groups, rows, returns, ledger.live)
    sales = _sales_at_stake(lines, groups, returns, undone, ledger)
    keys, first, which = np.unique(
        _pairs(groups.order[sales], lines.item.codes[sales]), return_index=True, return_inverse=True
    )
    bought = np.bincount(which, lines.quantity[sales], len(keys))
    left, unmatched = _left(lines, sales[first], keys, bought, returns, undone)
    lines.revenue[sales] *= (left / bought)[which]
    lines.quantity[sales] *= (left / bought)[which]
    gone = np.zeros(len(ledger.live), bool)
    gone[sales[left[which] < _NOTHING]] = True
    ledger.drop(gone, Reason.REFUNDED)
    if unmatched:
        ledger.notes.append(f"Returns that match no earlier sale to their customer: {unmatched:,}.")


def _pairs(codes: Indices, items: Indices) -> Indices:
    return codes.astype(np.int64) << 32 | items


def _orders_undone(
    lines: Lines, groups: Groups, rows: Rows, returns: Indices, live: Mask
) -> Indices:
    """The order that each return names, shares its payment with or mirrors, or else its own."""
    undone = groups.order[returns]
    if (guests := lines.customer.codes[returns] == 0).any():
        undone = np.where(guests, _mirrored(lines, groups, returns, live)[undone], undone)
    for named, ids in ((rows["payment"], rows["payment"]), (rows["reverses"], groups.ids)):
        # A few payment ids over many orders are ways of paying.
        if not named.empty and 4 * len(ids.values) > len(groups.ids.values):
            order_of = np.zeros(len(ids.values), np.int32)
            order_of[ids.codes[live]], order_of[0] = groups.order[live], 0
            texts = named.take(returns).texts()
            found = order_of[texts.replace_strict(ids.values, range(len(order_of)), default=0)]
            undone = np.where(found > 0, found, undone)
    return undone


def _mirrored(lines: Lines, groups: Groups, returns: Indices, live: Mask) -> Indices:
    """A till cancels a ticket by ringing it up again, negated, later that day."""
    rows = np.r_[returns, np.flatnonzero(live & ~lines.customer.filled)]
    weights = np.random.default_rng(0).integers(1, 1 << 30, len(lines.item.values))
    contents = weights[lines.item.codes[rows]] * (lines.quantity[rows] * 100).astype(np.int64)
    sums = np.zeros(groups.count, np.int64)
    np.add.at(sums, groups.order[rows], contents)
    rows = rows[np.isin(np.abs(sums), -sums[sums < 0])[groups.order[rows]]]
    rows = rows[np.lexsort((rows, lines.time[rows], np.abs(sums[groups.order[rows]])))]
    order, day = groups.order[rows], lines.time[rows] // DAY
    pairs = (sums[order[1:]] < 0) & (sums[order[1:]] == -sums[order[:-1]]) & (np.diff(day) == 0)
    undone = np.arange(groups.count, dtype=np.int32)
    undone[order[1:][pairs]] = order[:-1][pairs]
    return undone


def _sales_at_stake(
    lines: Lines, groups: Groups, returns: Indices, undone: Indices, ledger: Ledger
) -> Indices:
    item, customer = lines.item.codes, lines.customer.codes
    at_stake = np.zeros(len(item), bool)
    for owners, returners in ((groups.order, undone), (customer, customer[returns])):
        returned = np.zeros(max(owners.max(), returners.max()) + 1, bool)
        returned[returners[returners > 0]] = True
        rows = np.flatnonzero(returned[owners] & ledger.live)
        wanted = pl.Series(_pairs(returners, item[returns])).implode()
        at_stake[rows[pl.Series(_pairs(owners[rows], item[rows])).is_in(wanted).to_numpy()]] = True
    return np.flatnonzero(at_stake & (groups.order > 0))


def _left(
    lines: Lines,
    sales: Indices,
    keys: Indices,
    bought: np.ndarray,
    returns: Indices,
    undone: Indices,
) -> tuple[np.ndarray, int]:
    """The units left of each purchase, and how many returns found none.

    A return goes to its own order if that sold the product. Otherwise it goes to the customer's
    latest earlier purchase of just that many, or failing that to the latest purchases in turn.
    """
    dated = (lines.time[returns] != NO_TIME).any()
    rows = np.r_[sales, returns]
    times = lines.time[rows] if dated else rows
    buyers = _pairs(lines.customer.codes[rows], lines.item.codes[rows])
    # With purchases and returns by buyer and time, a return's candidates are those just before it.
    by_buyer = np.lexsort((times, buyers))
    history = by_buyer[by_buyer < len(sales)]
    before = np.empty(len(rows), np.int64)
    before[by_buyer] = np.cumsum(by_buyer < len(sales))
    stops = before[len(sales) :]
    starts = np.searchsorted(buyers[history], buyers[len(sales) :])
    starts = np.maximum(starts, stops - _PURCHASES_SEARCHED * (lines.customer.codes[returns] > 0))
    own_keys = _pairs(undone, lines.item.codes[returns])
    own = np.where(np.isin(own_keys, keys), np.searchsorted(keys, own_keys), -1)
    units = -lines.quantity[returns]
    in_turn = np.lexsort((units, own_keys, times[len(sales) :]))

    left, earlier = bought.tolist(), history.tolist()
    facts = (column[in_turn].tolist() for column in (own, starts, stops, units))
    for purchase, start, stop, back in zip(*facts, strict=True):
        found = [purchase] if purchase >= 0 else earlier[start:stop][::-1]
        for one in [one for one in found if abs(left[one] - back) < _NOTHING][:1] or found:
            taken = min(back, left[one])
            left[one], back = left[one] - taken, back - taken
    return np.array(left), int(np.count_nonzero((own < 0) & (starts == stops)))
