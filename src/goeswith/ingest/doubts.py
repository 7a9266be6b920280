"""Columns whose header fits a part that their first cells do not."""

from collections import defaultdict

from goeswith.ingest.matching import Positions, rank
from goeswith.ingest.tables import Table
from goeswith.ingest.words.headers import BUYER_PARTS

_BARE_NAME = ("name|nom",)
_ROW_ID = ("itemid",)
_REPEATS_TO_BELIEVE = 3


def doubted_parts(table: Table, positions: Positions) -> set[str]:
    cells = {part: table.cells(position) for part, position in positions.items()}
    orders = next((cells[part] for part in ("order", *BUYER_PARTS) if part in cells), None)
    if orders is None:
        return set()
    doubted = set()
    codes = [part for part in ("sku", "product_id") if part in cells]
    # A bare "Name" may be the customer's, and a bare "Total" the whole order's.
    if "title" in cells and rank(table.header[positions["title"]], _BARE_NAME):
        titles = cells["title"]
        follows_code = any(_follows(titles, cells[part], _REPEATS_TO_BELIEVE) for part in codes)
        if _follows(titles, orders, 0) and not follows_code:
            doubted.add("title")
    if "total" in cells and _follows(cells["total"], orders, 2):
        doubted.add("total")
    names = [cells[p] for p in ("title", "item", "description") if p in cells.keys() - doubted]
    for part in codes if names else ():
        may_be_row_id = bool(rank(table.header[positions[part]], _ROW_ID))
        if _counts_lines(cells[part], names[0], orders, may_be_row_id):
            doubted.add(part)
    return doubted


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


def _counts_lines(ids: list[str], names: list[str], orders: list[str], may_be_row_id: bool) -> bool:
    """Whether "Item #" or "item_id" numbers the lines, of each order or of the file."""
    pairs = [(id_, name) for id_, name in zip(ids, names, strict=True) if id_ and name]
    if not all(id_.isdecimal() and len(id_) < 20 for id_, _ in pairs):
        return False
    numbers = [int(id_) for id_, _ in pairs]
    if len(set(pairs)) > len(set(numbers)):  # one number, several products
        return all(
            group == [str(n + 1) for n in range(len(group))] for group in _groups(ids, orders)
        )
    in_turn = sorted(set(numbers)) in (numbers, numbers[::-1])
    return may_be_row_id and in_turn and len(pairs) > len({name for _, name in pairs})
