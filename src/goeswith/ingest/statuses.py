"""Lines that were never a finished sale, or that were read before."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from goeswith.data import Mask
from goeswith.ingest.column import CELL
from goeswith.ingest.gather import Rows
from goeswith.ingest.grouping import Groups
from goeswith.ingest.ledger import Ledger, Reason
from goeswith.ingest.lines import Lines
from goeswith.ingest.plan import Plan
from goeswith.ingest.words import folded, mentions, pattern, says
from goeswith.ingest.words.headers import STATUS_PARTS


def drop_unsold(
    rows: Rows, lines: Lines, groups: Groups, plans: Sequence[Plan], ledger: Ledger
) -> None:
    _drop_other_events(rows, ledger)
    ledger.drop(rows["parent_line"].filled, Reason.CHILD)
    # A return's own status says nothing about the rest of its order.
    sale = ledger.live & (lines.quantity >= 0)
    dated = rows["cancelled_at"].where(CELL.str.contains("[1-9]") | says(CELL, "yes"))
    void = rows["void"].where(says(CELL, "yes") | CELL.str.contains(r"^\d+[-/.]\d+[-/.]"))
    void |= _if_exceptional(rows["void_reason"].where(~says(CELL, "no", "placeholder")))
    cancelled = _ended(rows, groups, sale, _wholly("cancelled")) | void
    cancelled |= groups.any((dated | (void & ~lines.item.filled)) & sale)
    remark = CELL.str.extract(r"[(\[（]([^()\[\]]+)[)\]）]$")  # "Leek Pie (Voided)"
    cancelled |= lines.title.where(mentions(remark, "cancelled"), r"[)\]）]$") & (lines.price == 0)
    unpaid = says(CELL, "unpaid")
    if any(plan.layout.pending_is_unpaid for plan in plans):
        unpaid |= folded(CELL) == "pending"
    waiting = _ended(rows, groups, sale, unpaid & ~mentions(CELL, "on_delivery"))
    paid = rows["paid"]
    if not paid.empty and paid.each(says(CELL, "yes", "no")).all():  # and not the sum that was paid
        waiting |= _if_exceptional(groups.any(paid.says("no") & sale))
    # A refund that lists neither items nor a sum is of the whole order.
    wholly = rows["event"].says("reversal") & ~lines.item.filled
    wholly = (wholly & np.isnan(lines.price)) | lines.order_refunded
    refunded = _ended(rows, groups, sale, _wholly("refunded")) | groups.any(wholly & ledger.live)
    refunded |= (lines.sent_back > 0) & (lines.sent_back >= lines.quantity)

    ledger.drop(~rows.spread([plan.has_items for plan in plans]).astype(bool), Reason.DETAILS)
    ledger.drop(~lines.item.filled, Reason.NO_PRODUCT)
    ledger.drop(
        _repeats(rows, lines, groups, plans, ledger.live, cancelled | refunded), Reason.REPEAT
    )
    ledger.drop(cancelled & sale, Reason.CANCELLED)
    ledger.drop(waiting & sale, Reason.UNPAID)
    ledger.drop(refunded & sale, Reason.REFUNDED)
    # What came back from an order that is gone must not be taken from another one.
    emptied = groups.any((cancelled | refunded) & sale) & ~groups.any(ledger.live & sale)
    ledger.drop(emptied, Reason.RETURN)
    ledger.drop(lines.quantity == 0, Reason.NO_QUANTITY)


def _drop_other_events(rows: Rows, ledger: Ledger) -> None:
    event = rows["event"]
    if event.where(says(CELL, "browsing") | (folded(CELL) == "purchase")).any():
        ledger.drop(event.filled & ~event.says("purchase", "reversal"), Reason.EVENT)
    elif event.says("product_line").any():
        fee = event.says("fee_endings", "fee_likely", "fee_heads")
        ledger.drop(fee & ~event.says("reversal"), Reason.FEE)


def _if_exceptional(marked: Mask) -> Mask:
    """On most rows, a reason is a default, and "not paid" is paid at the door or on account."""
    return marked & (2 * np.count_nonzero(marked) < len(marked))


def _wholly(*endings: str) -> pl.Expr:
    status = folded(CELL).str.replace_all(pattern("on_delivery", "on_request"), "")
    ending = pattern(*endings)
    denied = rf"\b{pattern('negation')} {ending}|{pattern('not_wholly')}"
    return status.str.contains(ending) & ~status.str.contains(denied)


def _ended(rows: Rows, groups: Groups, sale: Mask, ending: pl.Expr) -> Mask:
    order = np.any([rows[part].where(ending) for part in STATUS_PARTS[:-1]], axis=0)
    own = rows["line_status"]
    line = own.where(ending) & sale
    # Where sound lines have a status too, one without any goes by the first line of its order.
    if line.any() and own.where(~_wholly("cancelled", "refunded") & ~ending).any():
        line |= groups.any(line) & ~own.filled
    return groups.any(order & sale) | line


def _repeats(
    rows: Rows, lines: Lines, groups: Groups, plans: Sequence[Plan], live: Mask, ended: Mask
) -> Mask:
    """Lines that another export, or another sending of the same order, has too."""
    repeated = np.zeros(len(rows), bool)
    resends = any(plan.layout.resends for plan in plans)
    if len(plans) == 1 and not resends:
        return repeated
    copy = rows.spread(range(len(plans)))
    if resends:
        copy = rows["time"].codes.astype(np.int64) * len(plans) + copy
    twice = groups.least(copy, live) < groups.most(copy, live)
    suspects = np.flatnonzero(twice[groups.order] & live)
    pair = groups.order[suspects].astype(np.int64) << 32 | lines.item.codes[suspects]
    by_pair = np.argsort(pair)
    same = np.flatnonzero(np.diff(pair[by_pair]) == 0)
    suspects = np.unique(suspects[by_pair[np.r_[same, same + 1]]])
    key = {
        "order": groups.order,
        "item": lines.item.codes,
        "quantity": lines.quantity,
        "price": lines.price,
    }
    facts = key | {"copy": copy, "ended": ended, "back": lines.sent_back}
    later = (
        pl.DataFrame(
            {"row": suspects, **{name: values[suspects] for name, values in facts.items()}}
        )
        .with_columns(nth=pl.int_range(pl.len()).over(*key, "copy"))
        # The copy that knows of a cancellation or refund is the newer one.
        .sort("ended", "back", descending=True, maintain_order=True)
        .filter(~pl.struct(*key, "nth").is_first_distinct())
    )
    repeated[later["row"].to_numpy()] = True
    return repeated
