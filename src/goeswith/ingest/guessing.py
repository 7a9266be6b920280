"""Finding columns by their values alone, where the headers are not known."""

import re
from itertools import pairwise

from goeswith.ingest.column import CELL
from goeswith.ingest.matching import Positions, spellings
from goeswith.ingest.tables import Table
from goeswith.ingest.values import (
    COUNT,
    cells_of,
    counts_up,
    follows,
    groups_of,
    mostly,
    names_products,
    share,
)
from goeswith.ingest.words import mentions
from goeswith.ingest.words.headers import BUYER_PARTS, ITEM_PARTS

_DATE = r".*(\d{1,4}[-/.年]\d\d?[-/.月]\d+|\d\d?:\d\d).*"
_MONEY = r"\D{0,4}\d[\d., ]*[.,]\d\d?\D{0,4}"
_EMAIL = r"\S+@\S+\.\w+"
_ID = r"\S{0,40}\d\S{0,40}"
_OTHER_PRICES = (
    r"cost|purchase|fulfil|ship|deliver|order|point|list|level|group|tier|\b(id|code|no)\b"
)
_COLUMNS_TRIED = 60
_GUESSED = {"time": _DATE, "email": _EMAIL, "quantity": COUNT, "price": r"\D*[\d., ]+[.,]\d\d\D*"}


def guess(table: Table, positions: Positions) -> Positions:
    """With the missing parts found by their values, where one column plainly fits."""
    free = _free(table, positions)
    ids = {n: cells for n, cells in free.items() if not mostly(cells, f"{_DATE}|{_EMAIL}")}
    named, found = names_products(table, positions), dict(positions)
    items = [cells_of(table, positions[part]) for part in ITEM_PARTS if part in positions]
    runs = [n for n, cells in ids.items() if _numbers_orders(cells)]
    runs = [n for n in runs if not named or any(_are_lines(cells, ids[n]) for cells in items)]
    if "order" not in found and runs:
        found["order"] = max(runs, key=lambda n: len(set(ids[n])))
    key = next((found[part] for part in ("order", *BUYER_PARTS) if part in found), None)
    if key is None:
        return positions
    orders = cells_of(table, key)
    if not named:
        if not (products := _products(table, ids, orders)):
            return positions
        filler = {part for part in ITEM_PARTS if part in found and any(table.cells(found[part]))}
        found = {part: n for part, n in found.items() if part not in filler} | products
    # Where the headers' language is known, a column that was passed over means something else.
    foreign = len(positions) < 2
    for part in _GUESSED if foreign else ["time"] * ("order" not in found):
        fitting = [n for n in free if n not in found.values() and mostly(free[n], _GUESSED[part])]
        fitting = [n for n in fitting if part != "quantity" or _is_quantity(free[n], orders)]
        if part not in found and (len(fitting) == 1 or (fitting and part == "time")):
            found[part] = fitting[0]
    return found


def likeliest(table: Table, positions: Positions, parts: list[str]) -> Positions:
    """For the owner to confirm: of the columns of codes or words, those with the most values."""
    free = _free(table, positions)
    others = [n for n in free if not mostly(free[n], f"{_DATE}|{_EMAIL}|{_MONEY}")]
    others.sort(key=lambda n: (counts_up(free[n]), -len(set(free[n]))))
    return dict(zip((p for p in parts if p not in positions), others, strict=False)) | positions


def title_column(table: Table, positions: Positions) -> Positions:
    """In a products table: the first column of words that seldom repeat."""
    for position, cells in _free(table, positions).items():
        if len(set(cells)) > 0.8 * len(cells) and not mostly(cells, f"{_ID}|{_DATE}|{_MONEY}"):
            return {"title": position}
    return {}


def status_column(table: Table, positions: Positions) -> Positions:
    """One under any header, if it has both finished and ended orders and little else."""
    for position, cells in _free(table, positions).items():
        if 1 < len(set(cells)) <= 8 and mostly(cells, r"\D{2,30}"):
            sound = share(cells, mentions(CELL, "fulfilled"))
            ended = sound and share(cells, mentions(CELL, "cancelled", "refunded"))
            if ended and sound + ended > 0.5:
                return {"line_status": position}
    return {}


def price_column(table: Table, positions: Positions) -> Positions:
    """One whose header only starts as a price's does: "Prijs incl. btw", "Price after discount"."""
    for position, header in enumerate(table.header[:_COLUMNS_TRIED]):
        first, *rest = (spellings(word)[-1] for word in header.split() or [""])
        headed = first == "price" and not re.search(_OTHER_PRICES, " ".join(rest))
        cells = _free(table, positions).get(position) if headed else None
        if cells and mostly(cells, r"\D{0,4}\d[\d., ]*\D{0,4}"):
            return {"price": position}
    return {}


def _free(table: Table, positions: Positions) -> dict[int, list[str]]:
    """The columns that play no part yet, and are mostly filled."""
    unused = (
        n for n in range(min(len(table.header), _COLUMNS_TRIED)) if n not in positions.values()
    )
    columns = {n: cells_of(table, n) for n in unused}
    return {n: cells for n, cells in columns.items() if 4 * cells.count("") < len(cells)}


def _are_lines(cells: list[str], orders: list[str]) -> bool:
    """Whether the lines of an order mostly differ in it, and values come again further down."""
    groups = groups_of(cells, orders)
    varies = 2 * sum(len(set(one)) - 1 for one in groups) > sum(len(one) - 1 for one in groups)
    again = sum(a != b for a, b in pairwise(cells)) >= len(set(cells))
    return varies and again and not all(map(counts_up, groups))


def _numbers_orders(cells: list[str]) -> bool:
    runs, distinct = 1 + sum(a != b for a, b in pairwise(cells)), len(set(cells))
    in_runs = max(2, len(cells) / 50) <= distinct < len(cells) and runs <= 1.05 * distinct
    return in_runs and mostly(cells, _ID) and not mostly(cells, r"\D*\d+[.,]\d*[1-9]\d*\D*")


def _is_quantity(cells: list[str], orders: list[str]) -> bool:
    groups = groups_of(cells, orders)
    usual = (
        4 * sum(cell.partition(".")[0] == "1" for cell in cells) > len(cells) and "0" not in cells
    )
    return usual and not follows(cells, orders, 0) and not all(map(counts_up, groups))


def _products(table: Table, columns: dict[int, list[str]], orders: list[str]) -> Positions:
    """The finest column that varies within orders, as a code or a name or both."""
    found = [
        n for n in columns if _are_lines(columns[n], orders) and not mostly(columns[n], _MONEY)
    ]
    found = [n for n in found if not mostly(columns[n], COUNT) or _is_code(table, n)]
    most = max((len(set(columns[n])) for n in found), default=0)
    finest = [n for n in found if len(set(columns[n])) >= 0.9 * most]
    names = [n for n in finest if not mostly(columns[n], _ID)]
    # Beside names, whole numbers may as well be prices.
    codes = [n for n in finest if n not in names and (not names or _is_code(table, n))]
    if len(codes) > 1 or not all(follows(columns[n], columns[finest[0]], 0) for n in codes + names):
        return {}
    return dict(
        zip(("sku", "title") if codes and names else ("item",), codes + names, strict=False)
    )


def _is_code(table: Table, position: int) -> bool:
    headed = re.search("(?:^id|id$|code|no$|ref)", spellings(table.header[position])[-1])
    return bool(headed) or not mostly(table.cells(position), r"[\d., ]+")
