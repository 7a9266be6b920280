"""Shapes that only the cells can show: one-hot matrices and a basket a line."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from goeswith.ingest.matching import Positions
from goeswith.ingest.shapes import BasketLines, Matrix
from goeswith.ingest.tables import Table
from goeswith.ingest.words import pattern
from goeswith.ingest.words.headers import BUYER_PARTS, ITEM_PARTS

_ABSENT = re.compile(rf"|0[.,]0*|nan|n/?a|null|\?|-|{pattern('no')}", re.IGNORECASE)
_COUNT = re.compile(
    rf"-?\d{{1,4}}([.,]0*)?(e\+?0+)?|{pattern('yes')}|{_ABSENT.pattern}", re.IGNORECASE
)
_INDEX = re.compile(r"|unnamed.*|index|id|no\.?|nr\.?|#", re.IGNORECASE)
_TOTAL = re.compile(pattern("total"), re.IGNORECASE)
# Dates, times, sums of money and e-mail addresses are not products.
_NOT_AN_ITEM = re.compile(r"\d+[-/.]\d+[-/.]\d+.*|\d+:\d\d.*|\W*\d+[.,]\d*[1-9]\d*\W*|\S+@\S+\.\w+")
_LONGEST_NAME_WORDS = 12


def matrix(table: Table, positions: Positions) -> Matrix | None:
    """A column for each product, whose cells are counts or flags, and often zero or blank."""
    rows = [row for row in table.sample if any(row) and not _TOTAL.fullmatch(row[0])]
    columns = list(zip_longest(*rows, fillvalue=""))[: len(table.header)]
    counts = {n: _are_counts(cells) for n, cells in enumerate(columns)}
    gaps = {n for n, cells in enumerate(columns) if any(map(_ABSENT.fullmatch, set(cells)))}
    # "Ticket" or "Date" is a product if its cells are flags.
    flags = {n for n in gaps if counts[n] and len(set(columns[n])) < len(rows)}
    parts = ("order", *BUYER_PARTS, "time", "clock")
    shared = {part: n for part, n in positions.items() if part in parts and n not in flags}
    products = [
        n
        for n, name in enumerate(table.header[: len(columns)])
        if n not in shared.values() and not _INDEX.fullmatch(name) and not _TOTAL.fullmatch(name)
    ]
    if products[:1] == [0] and (not counts[0] or len(set(columns[0])) == len(rows) > 3):
        products = products[1:]  # an index, under a header of its own
    remarks = [n for n in products if not counts[n]]
    products = [n for n in products if counts[n]]
    if len(products) < max(2, 4 * len(remarks)):
        return None
    known = sum(n in products for part, n in positions.items() if part not in parts)
    if 2 * len(gaps.intersection(products)) < len(products) or 2 * known >= len(products):
        return None
    if any(not counts.get(n) for part, n in positions.items() if part in ITEM_PARTS):
        return None  # a row is a product, and the columns are months or branches
    names = [table.header[n] for n in products]
    zeros = any(cell and _ABSENT.fullmatch(cell) for n in products for cell in set(columns[n]))
    if all(map(_COUNT.fullmatch, names)) and not (zeros and len(set(map(len, rows))) == 1):
        return None  # baskets of numbered items
    small = Counter(len(cell) == 1 or not cell.isdecimal() for n in products for cell in columns[n])
    return Matrix(shared, tuple(products)) if small[True] > 2 * small[False] else None


def _are_counts(cells: Sequence[str]) -> bool:
    """Nearly all of those that are filled."""
    times = Counter(filter(None, cells))
    return 4 * sum(n for cell, n in times.items() if not _COUNT.fullmatch(cell)) <= times.total()


def basket_lines(table: Table) -> BasketLines | None:
    """Lines of names, as opposed to prose or to a table whose headers are not known."""
    rows = [row for row in (table.header, *table.sample) if any(row)]
    cells = [cell for row in rows for cell in row if cell]
    if len(rows) < 2 or len(cells) == len(rows):
        return None
    if sum(bool(_NOT_AN_ITEM.fullmatch(cell)) for cell in cells) > len(rows) / 4:
        return None
    if sum(cell.count(" ") for cell in cells) > _LONGEST_NAME_WORDS * len(cells):
        return None
    firsts = [row[0] for row in rows[1:]]
    others = [cell for row in rows for cell in row[1:] if cell]
    in_first = all(re.fullmatch(r"\D{0,6}\d+", cell) for cell in firsts)
    coded = sum(bool(re.search(r"\d$", cell)) for cell in others) > len(others) / 2
    numbered = in_first and not coded
    if numbered and len(set(firsts)) < len(firsts):
        return None  # an order's number, repeated on each of its lines
    # In a table, rows are of one length and a value keeps to its column.
    lengths = Counter(max(n for n, cell in enumerate(row) if cell) for row in rows)
    ragged = lengths.most_common(1)[0][1] < 0.9 * len(rows)
    places = Counter(cell for cell, _ in {(cell, n) for row in rows for n, cell in enumerate(row)})
    wandering = any(count > 1 for cell, count in places.items() if cell and not cell.isdecimal())
    # A header's words never come again, and no row is longer than it.
    below = {cell for row in rows[1:] for cell in row if cell}
    headed = below.isdisjoint(rows[0]) and max(lengths) < len(rows[0])
    if (ragged and not headed) or (wandering and (ragged or not headed)):
        return BasketLines(numbered=numbered)
    return None
