"""Columns whose header fits a part that their first cells do not."""

from collections import defaultdict

from goeswith.ingest.matching import Positions, rank
from goeswith.ingest.tables import Table
from goeswith.ingest.words.headers import BUYER_PARTS


def doubted_parts(table: Table, positions: Positions) -> set[str]:
    key = next((positions[part] for part in ("order", *BUYER_PARTS) if part in positions), None)
    if key is None:
        return set()

    def by_order(part: str) -> list[list[str]]:
        """The column's cells in each order of several lines."""
        groups = defaultdict(list)
        for order, cell in zip(table.cells(key), table.cells(positions[part]), strict=True):
            groups[order].append(cell)
        return [cells for order, cells in groups.items() if order and len(cells) > 1]

    def of_the_order(part: str, least: int) -> bool:
        groups = by_order(part)
        return len(groups) >= least and all(len(set(cells) - {""}) == 1 for cells in groups)

    doubted = set()
    # A bare "Name" may be the customer's, and a bare "Total" the whole order's.
    if "title" in positions and rank(table.header[positions["title"]], ("name|nom",)):
        doubted |= {"title"} if of_the_order("title", 0) else set()
    if "total" in positions and of_the_order("total", 2):
        doubted.add("total")
    named = next(
        (p for p in ("title", "item", "description") if p in positions.keys() - doubted), None
    )
    for part in positions.keys() & {"sku", "product_id"} if named else ():
        ids, names = table.cells(positions[part]), table.cells(positions[named or part])
        if _numbers_rows(ids, names, by_order(part), table.header[positions[part]]):
            doubted.add(part)
    return doubted


def _numbers_rows(ids: list[str], names: list[str], by_order: list[list[str]], header: str) -> bool:
    """Whether "Item #" or "item_id" counts the lines, of each order or of the file."""
    pairs = [(id_, name) for id_, name in zip(ids, names, strict=True) if id_ and name]
    if not all(id_.isdecimal() for id_, _ in pairs):
        return False
    distinct_ids, distinct_names = (len({pair[n] for pair in pairs}) for n in (0, 1))
    restarts = all(cells == [str(n + 1) for n in range(len(cells))] for cells in by_order)
    never_repeats = distinct_ids == len(pairs) > distinct_names and rank(header, ("itemid",))
    numbers = [int(id_) for id_, _ in pairs if len(id_) < 20]
    in_turn = sorted(numbers) in (numbers, numbers[::-1])
    return bool(never_repeats and in_turn) or (restarts and len(set(pairs)) > distinct_ids)
