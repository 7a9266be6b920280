"""Rows that are no order line at all: damaged, empty, headings and totals."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from goeswith.data import Mask
from goeswith.ingest.column import CELL, Column
from goeswith.ingest.gather import Rows
from goeswith.ingest.ledger import Ledger, Reason
from goeswith.ingest.plan import Plan
from goeswith.ingest.shapes import HEADING
from goeswith.ingest.tables import CUT_OFF, FLAW, OVERLONG, overlong
from goeswith.ingest.words import says
from goeswith.ingest.words.headers import BUYER_PARTS, ITEM_PARTS

# One bad row in a long export is dropped and counted; more mean that the file is misunderstood.
_TOLERATED_SHARE = 0.001
_ROWS_COMPARED = 10_000
_MAY_BE_A_TOTAL = r"(?i)tota|s[uo]m|gesamt|ergebnis|razem|toplam|jumlah|итог|всег|计|計"


def drop_debris(rows: Rows, plans: Sequence[Plan], ledger: Ledger) -> None:
    ledger.drop(rows[FLAW].where(CELL == CUT_OFF), Reason.CUT_OFF)
    ledger.drop(rows[FLAW].where(CELL == HEADING), Reason.NOT_A_LINE)
    too_long = rows[FLAW].where(CELL == OVERLONG)
    if np.count_nonzero(too_long) > _TOLERATED_SHARE * len(rows):
        first = int(too_long.argmax())
        table = int(np.searchsorted(np.cumsum(rows.counts), first, "right"))
        row = first - sum(rows.counts[:table]) + 1
        raise overlong(f"Row {row:,} below the header of {plans[table].table.name}")
    ledger.drop(too_long, Reason.OVERLONG)
    filled = np.zeros(len(rows), bool)
    for column in rows.columns.values():
        filled |= column.filled
    ledger.drop(~filled, Reason.EMPTY)

    def labelled(part: str) -> Mask:
        """Rows with "Total" in this column, or its header again, as in files joined end to end."""
        headers = [plan.columns[part] for plan in plans if part in plan.columns]
        total = says(CELL.str.replace(r"\s+[#\d(].*", ""), "total")
        again = rows[part].where(CELL.is_in(headers))
        return again | rows[part].where(total, among=_MAY_BE_A_TOTAL)

    ledger.drop(labelled("order") | labelled("time"), Reason.NOT_A_LINE)
    # Elsewhere the word may be a name, unless the row lacks what every line has.
    bare = ledger.live & ~(rows["order"].filled | rows["time"].filled)
    uncounted = ledger.live & ~rows["quantity"].filled & (not rows["quantity"].empty)
    if bare.any():
        for part in BUYER_PARTS:
            ledger.drop(labelled(part) & bare, Reason.NOT_A_LINE)
    if (partial := (bare & ~rows["customer"].filled) | uncounted).any():
        for part in ITEM_PARTS:
            ledger.drop(labelled(part) & partial, Reason.NOT_A_LINE)


def cut_fragments(rows: Rows, item: Column, live: Mask) -> Mask:
    """A cut-off row that was saved again: the last, of a new item, and alone without figures."""
    fragments = np.zeros(len(rows), bool)
    figures = [rows[part] for part in ("quantity", "price", "total") if not rows[part].empty]
    for start, stop in pairwise(np.cumsum([0, *rows.counts]) if figures else ()):
        first = max(start, stop - _ROWS_COMPARED)
        lines = first + np.flatnonzero(live[first:stop] & (item.codes[first:stop] > 0))
        if len(lines) > 1 and not any(column.codes[lines[-1]] for column in figures):
            others_have = any(column.codes[lines[:-1]].all() for column in figures)
            fragments[lines[-1]] = (
                others_have and item.codes[lines[-1]] not in item.codes[start : lines[-1]]
            )
    return fragments
