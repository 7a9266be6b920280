"""Checking each column's header against the values in its first rows."""

import re
from collections import defaultdict
from itertools import pairwise

import polars as pl

from goeswith.ingest.column import CELL
from goeswith.ingest.matching import Positions, candidates, rank
from goeswith.ingest.tables import Table
from goeswith.ingest.words import NO_VALUE, mentions, says
from goeswith.ingest.words.headers import BUYER_PARTS, ITEM_PARTS, ORDERS, PLURAL

COUNT = r"-?\d\d?([.,]0+)?"
# What most filled cells must be like.
_FORMS = {
    **dict.fromkeys(("quantity", "price", "total"), r".*\d.*"),
    "time": r".*(\d{5}|\d\D+\d).*",
    "title": r".*[^\d\s.,].*",
}
_BARE_NAME = ("name|nom", "title|titel|titre")


def misfits(table: Table, positions: Positions) -> set[str]:
    """The parts whose header fits, but whose cells do not."""
    cells = {part: cells_of(table, position) for part, position in positions.items()}
    wrong = {
        p for p, form in _FORMS.items() if any(cells.get(p, ())) and not mostly(cells[p], form)
    }
    states = cells.get("line_status", [])  # a "State" may be Ohio
    if len(set(states)) > 15 and share(states, mentions(CELL, "fulfilled", "cancelled")) < 0.2:
        wrong.add("line_status")
    if wrong:
        return wrong
    if "order" in cells and cells.keys() & ITEM_PARTS and _has_better_order(table, positions):
        return {"order"}
    orders = next((cells[part] for part in ("order", *BUYER_PARTS) if part in cells), None)
    if orders is None:
        return set()
    items = cells.keys() & ITEM_PARTS if any(table.header[2:]) else ()
    wrong = {p for p in items if _only_counts(table.header[positions[p]], cells[p], orders)}
    codes = [part for part in ("sku", "product_id") if part in cells]
    # A bare "Name" or "Title" may be the customer's, and a bare "Total" the whole order's.
    if "title" in cells and (bare := rank(table.header[positions["title"]], _BARE_NAME)):
        by_order = follows(cells["title"], orders, 3 if bare[0] > 1 else 0)
        by_code = any(follows(cells["title"], cells[part], 3) for part in codes)
        if (by_order and not by_code) or share(cells["title"], says(CELL, "salutation")) > 0.8:
            wrong.add("title")
    if "total" in cells and follows(cells["total"], orders, 1 if "price" in cells else 2):
        wrong.add("total")
    names = [cells[p] for p in ("title", "item", "description") if p in cells.keys() - wrong]
    return wrong | {
        part
        for part in codes
        if names and _counts_lines(table.header[positions[part]], cells[part], names[0], orders)
    }


def names_products(table: Table, positions: Positions) -> bool:
    """Whether some column for the product holds more than one filler word throughout."""
    columns = [set(cells_of(table, positions[p])) - {""} for p in ITEM_PARTS if p in positions]
    few = len(table.sample) <= 5
    return any(len(ids) > 1 or (ids and (few or re.search("[1-9]", min(ids)))) for ids in columns)


def _has_better_order(table: Table, positions: Positions) -> bool:
    """An order's lines lie together, and agree on their time and customer."""
    facts = [table.cells(positions[p]) for p in ("time", "clock", *BUYER_PARTS) if p in positions]
    changes = [
        any(a and b and a != b for a, b in zip(*rows, strict=True))
        for rows in pairwise(zip(*facts, strict=True))
    ]

    def disorder(ids: list[str]) -> float:
        same = [bool(a) and a == b for a, b in pairwise(ids)]
        again = sum(map(bool, ids)) - sum(same) - len(set(ids) - {""})
        torn = sum(a and b for a, b in zip(same, changes, strict=False))
        # A number that never repeats may be the line's, and one that never changes the shop's.
        useless = not any(same) or (all(same) and len(ids) > 30)
        return (again + torn) / max(len(ids), 1) + useless / 4

    own = table.cells(positions["order"])
    others = (
        table.cells(n)
        for n in candidates(table.header, ORDERS["order"])
        if n not in positions.values()
    )
    least = min(len(set(own)), len(own) / 10 + 2)
    return disorder(own) > 0.2 and any(
        disorder(ids) < disorder(own) / 3 and len(set(ids)) >= least for ids in others
    )


def _only_counts(header: str, cells: list[str], orders: list[str]) -> bool:
    """Whether "Line Item" numbers an order's lines, or "Items" says how many there are."""
    if not any(cells) or not all(re.fullmatch(f"|{COUNT}", cell) for cell in cells):
        return False
    lines = groups_of(cells, orders)
    if not lines:
        return bool(rank(header, PLURAL))
    return all(map(counts_up, lines)) and cells.count("1") >= max(3, len(set(orders)) - 1)


def _counts_lines(header: str, ids: list[str], names: list[str], orders: list[str]) -> bool:
    """Whether "Item #" or "item_id" numbers the lines, of each order or of the file."""
    pairs = [(id_, name) for id_, name in zip(ids, names, strict=True) if id_ and name]
    if not pairs or not all(id_.isdecimal() and len(id_) < 20 for id_, _ in pairs):
        return False
    numbers = [int(id_) for id_, _ in pairs]
    if len(set(pairs)) > len(set(numbers)):  # one number, several products
        return all(map(counts_up, groups_of(ids, orders)))
    in_turn = sorted(set(numbers)) in (numbers, numbers[::-1])
    may_be_row_id = bool(rank(header, ("itemid",)))
    return may_be_row_id and in_turn and len(pairs) > len({name for _, name in pairs})


def cells_of(table: Table, position: int) -> list[str]:
    return ["" if cell in NO_VALUE else cell for cell in table.cells(position)]


def mostly(cells: list[str], form: str) -> bool:
    filled = set(cells) - {""}
    return 2 * sum(bool(re.fullmatch(form, cell[:200], re.DOTALL)) for cell in filled) >= len(
        filled
    )


def share(cells: list[str], condition: pl.Expr) -> float:
    filled = pl.DataFrame({"cell": list(filter(None, cells))}, {"cell": pl.String})
    return filled.select(condition.mean()).item() or 0.0


def groups_of(cells: list[str], keys: list[str]) -> list[list[str]]:
    """The cells beside each key that comes more than once."""
    groups = defaultdict(list)
    for key, cell in zip(keys, cells, strict=True):
        groups[key].append(cell)
    return [group for key, group in groups.items() if key and len(group) > 1]


def follows(cells: list[str], keys: list[str], least: int) -> bool:
    """Whether each key has one value, going by at least so many repeated keys."""
    groups = groups_of(cells, keys)
    return len(groups) >= least and all(len(set(group) - {""}) == 1 for group in groups)


def counts_up(cells: list[str]) -> bool:
    return cells == [str(n + 1) for n in range(len(cells))]
