"""Which column plays which part, going by the first rows' values."""

import re
from collections import defaultdict
from itertools import pairwise

import polars as pl

from goeswith.ingest.matching import Positions, candidates, rank, spellings
from goeswith.ingest.tables import Table
from goeswith.ingest.words import NO_VALUE, mentions, says
from goeswith.ingest.words.headers import BUYER_PARTS, ITEM_PARTS, ORDERS

_DATE = r".*(\d{1,4}[-/.年]\d\d?[-/.月]\d+|\d\d?:\d\d).*"
_MONEY = r"\D{0,4}\d[\d., ]*[.,]\d\d?\D{0,4}"
_COUNT = r"-?\d\d?([.,]0+)?"
_EMAIL = r"\S+@\S+\.\w+"
_ID = r"\S{0,40}\d\S{0,40}"
# What most filled cells must be like.
_FORMS = {
    **dict.fromkeys(("quantity", "price", "total"), r".*\d.*"),
    "time": r".*(\d{5}|\d\D+\d).*",
    "title": r".*[^\d\s.,].*",
}
_BARE_NAME = ("name|nom|title|titel|titre",)


def misfits(table: Table, positions: Positions) -> set[str]:
    """The parts whose header fits, but whose cells do not."""
    cells = {part: _cells(table, position) for part, position in positions.items()}
    wrong = {p for p, form in _FORMS.items() if any(cells.get(p, ())) and not _are(cells[p], form)}
    if wrong:
        return wrong
    if "order" in cells and cells.keys() & ITEM_PARTS and _has_better_order(table, positions):
        return {"order"}
    orders = next((cells[part] for part in ("order", *BUYER_PARTS) if part in cells), None)
    if orders is None:
        return set()
    codes = [part for part in ("sku", "product_id") if part in cells]
    # A bare "Name" or "Title" may be the customer's, and a bare "Total" the whole order's.
    if "title" in cells and rank(table.header[positions["title"]], _BARE_NAME):
        titles, least = (
            cells["title"],
            int(not rank(table.header[positions["title"]], ("name|nom",))),
        )
        by_code = any(_follows(titles, cells[part], 3) for part in codes)
        if _share(titles, says(pl.first(), "salutation")) > 0.8 or (
            _follows(titles, orders, 3 * least) and not by_code
        ):
            wrong.add("title")
    if "total" in cells and _follows(cells["total"], orders, 1 if "price" in cells else 2):
        wrong.add("total")
    names = [cells[p] for p in ("title", "item", "description") if p in cells.keys() - wrong]
    for part in codes if names else ():
        may_be_row_id = bool(rank(table.header[positions[part]], ("itemid",)))
        if _counts_lines(cells[part], names[0], orders, may_be_row_id):
            wrong.add(part)
    return wrong


def names_products(table: Table, positions: Positions) -> bool:
    """Whether some column for the product holds more than one filler word throughout."""
    columns = [_cells(table, positions[part]) for part in ITEM_PARTS if part in positions]
    return any(len(set(cells) - {""}) > (len(cells) > 5) for cells in columns)


def guess(table: Table, positions: Positions) -> Positions:
    """With the order and the product found by their values, if one column plainly fits each."""
    free = _free(table, positions)
    ids = {n: cells for n, cells in free.items() if not _are(cells, f"{_DATE}|{_EMAIL}")}
    found = dict(positions)
    if "order" not in found:
        runs = {n: len(set(cells)) for n, cells in ids.items() if _numbers_orders(cells)}
        if not runs:
            return found
        found["order"] = max(runs, key=lambda n: runs[n])
    orders = _cells(table, found["order"])
    if not names_products(table, found):
        found = {part: n for part, n in found.items() if part not in ITEM_PARTS}
        found |= _products(table, {n: c for n, c in ids.items() if n != found["order"]}, orders)
    items = next((_cells(table, found[part]) for part in ITEM_PARTS if part in found), [])
    if "order" not in positions and not (items and _varies(items, orders) and _recur(items)):
        return positions
    forms = {"time": _DATE, "email": _EMAIL, "quantity": _COUNT, "price": _MONEY}
    for part, form in forms.items():
        fitting = [n for n, cells in free.items() if n not in found.values() and _are(cells, form)]
        if part == "quantity":
            fitting = [n for n in fitting if _is_quantity(free[n], orders)]
        if part not in found and (len(fitting) == 1 or (fitting and part == "time")):
            found[part] = fitting[0]
    return found


def likeliest(table: Table, positions: Positions, parts: list[str]) -> Positions:
    """For the owner to confirm: the first columns that hold no dates, addresses or amounts."""
    other = f"{_DATE}|{_EMAIL}|{_MONEY}"
    free = (n for n, cells in _free(table, positions).items() if not _are(cells, other))
    return dict(zip((p for p in parts if p not in positions), free, strict=False)) | positions


def title_column(table: Table, positions: Positions) -> Positions:
    """In a products table: the first column of words that seldom repeat."""
    for position, cells in _free(table, positions).items():
        if len(set(cells)) > 0.8 * len(cells) and not _are(cells, f"{_ID}|{_DATE}|{_MONEY}"):
            return {"title": position}
    return {}


def status_column(table: Table, positions: Positions) -> Positions:
    """One under any header, if it has both finished and ended orders and little else."""
    for position, cells in _free(table, positions).items():
        if 1 < len(set(cells)) <= 8 and _are(cells, r"\D{2,30}"):
            sound = _share(cells, mentions(pl.first(), "fulfilled"))
            ended = sound and _share(cells, mentions(pl.first(), "cancelled", "refunded"))
            if ended and sound + ended > 0.5:
                return {"line_status": position}
    return {}


def _cells(table: Table, position: int) -> list[str]:
    return ["" if cell in NO_VALUE else cell for cell in table.cells(position)]


def _free(table: Table, positions: Positions) -> dict[int, list[str]]:
    """The columns that play no part yet, and are mostly filled."""
    unused = (n for n in range(min(len(table.header), 60)) if n not in positions.values())
    columns = {n: _cells(table, n) for n in unused}
    return {n: cells for n, cells in columns.items() if 4 * cells.count("") < len(cells)}


def _are(cells: list[str], form: str) -> bool:
    filled = set(cells) - {""}
    return 2 * sum(bool(re.fullmatch(form, cell[:200], re.DOTALL)) for cell in filled) >= len(
        filled
    )


def _share(cells: list[str], condition: pl.Expr) -> float:
    filled = pl.DataFrame({"cell": list(filter(None, cells))}, {"cell": pl.String})
    return filled.select(condition.mean()).item() or 0.0


def _groups(cells: list[str], keys: list[str]) -> list[list[str]]:
    """The cells beside each key that comes more than once."""
    groups = defaultdict(list)
    for key, cell in zip(keys, cells, strict=True):
        groups[key].append(cell)
    return [group for key, group in groups.items() if key and len(group) > 1]


def _follows(cells: list[str], keys: list[str], least: int) -> bool:
    """Whether each key has one value, going by at least so many repeated keys."""
    groups = _groups(cells, keys)
    return len(groups) >= least and all(len(set(group) - {""}) == 1 for group in groups)


def _varies(cells: list[str], orders: list[str]) -> bool:
    """Whether the lines of an order mostly differ in it."""
    groups = _groups(cells, orders)
    return 2 * sum(len(set(group)) - 1 for group in groups) > sum(
        len(group) - 1 for group in groups
    )


def _recur(cells: list[str]) -> bool:
    """Whether a value comes again further down."""
    return sum(a != b for a, b in pairwise(cells)) >= len(set(cells))


def _numbers_orders(cells: list[str]) -> bool:
    runs, distinct = 1 + sum(a != b for a, b in pairwise(cells)), len(set(cells))
    in_runs = max(2, len(cells) / 50) <= distinct < len(cells) and runs <= 1.05 * distinct
    return in_runs and _are(cells, _ID) and not _are(cells, r"\D*\d+[.,]\d*[1-9]\d*\D*")


def _counts_up(cells: list[str]) -> bool:
    return cells == [str(n + 1) for n in range(len(cells))]


def _is_quantity(cells: list[str], orders: list[str]) -> bool:
    groups = _groups(cells, orders)
    ones = sum(cell.partition(".")[0] == "1" for cell in cells)
    constant = all(len(set(group)) == 1 for group in groups)
    return (
        4 * ones > len(cells)
        and "0" not in cells
        and not constant
        and not all(map(_counts_up, groups))
    )


def _products(table: Table, columns: dict[int, list[str]], orders: list[str]) -> Positions:
    """The finest column that varies within orders, if all the others that do go by it."""
    varying = {
        n: cells
        for n, cells in columns.items()
        if _varies(cells, orders) and _recur(cells) and not _are(cells, f"{_MONEY}|{_COUNT}")
    }
    most = max((len(set(cells)) for cells in varying.values()), default=0)
    finest = [n for n, cells in varying.items() if len(set(cells)) >= 0.9 * most]
    names = [n for n in finest if not _are(varying[n], _ID)]
    # Beside names, whole numbers may as well be prices.
    codes = [n for n in finest if n not in names and (not names or _is_code(table, n))]
    if (
        not finest
        or len(codes) > 1
        or not all(_follows(varying[n], varying[finest[0]], 0) for n in finest)
    ):
        return {}
    parts = ("sku", "title") if codes and names else ("item",)
    return dict(zip(parts, codes + names, strict=False))


def _is_code(table: Table, position: int) -> bool:
    headed = re.search("(?:^id|id$|code|no$|ref)", spellings(table.header[position])[-1])
    return bool(headed) or not _are(table.cells(position), r"[\d., ]+")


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


def _counts_lines(ids: list[str], names: list[str], orders: list[str], may_be_row_id: bool) -> bool:
    """Whether "Item #" or "item_id" numbers the lines, of each order or of the file."""
    pairs = [(id_, name) for id_, name in zip(ids, names, strict=True) if id_ and name]
    if not pairs or not all(id_.isdecimal() and len(id_) < 20 for id_, _ in pairs):
        return False
    numbers = [int(id_) for id_, _ in pairs]
    if len(set(pairs)) > len(set(numbers)):  # one number, several products
        return all(map(_counts_up, _groups(ids, orders)))
    in_turn = sorted(set(numbers)) in (numbers, numbers[::-1])
    return may_be_row_id and in_turn and len(pairs) > len({name for _, name in pairs})
