"""What a table of orders is: its layout, its shape and the part that each column plays."""

import re
from collections import defaultdict
from dataclasses import dataclass

from goeswith.data import InputError
from goeswith.ingest import headerless
from goeswith.ingest.matching import Positions, assign, layout_of, rank, spellings
from goeswith.ingest.options import Options
from goeswith.ingest.shapes import BasketLines, Listed, Long, Shape, Wide
from goeswith.ingest.tables import Table
from goeswith.ingest.words.headers import ITEM_PARTS, LINE_PARTS, ORDERS
from goeswith.ingest.words.layouts import ORDER_LAYOUTS, ORDER_LINES, Layout

_BUYER_PARTS = ("customer", "email", "customer_name")
_NUMBERED = re.compile(r"(\D+)(\d+)(\D*)")
_PLURAL = ("(?:item|product|sku|article|produit|itemid)s(?:purchased|bought)?|produkte|.*list",)


class NotOrdersError(InputError):
    """The table is sound, but holds something else."""


@dataclass(frozen=True)
class Plan:
    table: Table
    shape: Shape
    layout: Layout = ORDER_LINES

    @property
    def has_items(self) -> bool:
        return not isinstance(self.shape, Long) or _any(self.shape.positions, ITEM_PARTS)

    @property
    def by_customer(self) -> bool:
        """Whether a basket is a customer's day, for want of anything better."""
        return isinstance(self.shape, Long) and "order" not in self.shape.positions

    @property
    def columns(self) -> dict[str, str]:
        slot = self.shape.slots[0] if isinstance(self.shape, Wide) else {}
        return {part: self.table.header[n] for part, n in (self.shape.positions | slot).items()}


def plan_orders(table: Table, options: Options) -> Plan:
    """Raises `NotOrdersError` unless the table holds order lines or details of orders."""
    if options.basket_lines:
        return Plan(table, BasketLines(), Layout("a basket a line"))
    layout = layout_of(table, ORDER_LAYOUTS, ORDER_LINES)
    chosen = options.headers("orders")
    if "item" in chosen:
        chosen = dict.fromkeys(("sku", "variant_id", "product_id"), "") | chosen
    positions = assign(table, ORDERS, chosen, layout)
    if doubted := _doubted(table, positions) - {*chosen, *layout.parts}:
        positions = assign(table, ORDERS, chosen, layout, [positions[part] for part in doubted])
    grouped = _any(positions, ("order", *_BUYER_PARTS))
    if _any(positions, ITEM_PARTS) and grouped:
        return Plan(table, _listed(table, positions) or Long(positions), layout)
    if slots := _slots(table):
        shared = {p: n for p, n in positions.items() if p not in (*LINE_PARTS, "category")}
        wide = Layout("numbered product columns") if layout is ORDER_LINES else layout
        return Plan(table, Wide(shared, slots), wide)
    if matrix := headerless.matrix(table, positions):
        return Plan(table, matrix, Layout("one-hot matrix"))
    if listed := _listed(table, positions):
        return Plan(table, listed, Layout("a basket a row"))
    if len(positions) < 2 and (baskets := headerless.basket_lines(table)):
        return Plan(table, baskets, Layout("a basket a line"))
    if "order" in positions and _any(positions, ("time", "status", *_BUYER_PARTS)):
        return Plan(table, Long(positions), layout)
    raise not_orders(table, positions)


def not_orders(table: Table, positions: Positions) -> NotOrdersError:
    # Headers are not quoted: in a file without any, the first row may hold a customer's details.
    if _any(positions, ITEM_PARTS):
        return NotOrdersError(
            f"{table.name} has no order or customer column, so nothing shows what was bought "
            "together: export order lines, or name the column with --column order=HEADER."
        )
    if _any(positions, ("order", *_BUYER_PARTS)):
        return NotOrdersError(
            f"{table.name} has no product or SKU column: export the orders with their items, "
            "or name the column with --column item=HEADER."
        )
    return NotOrdersError(
        f"{table.name} has no header for an order, customer or product column: name them with "
        "--column order=HEADER --column item=HEADER, or pass --basket-lines if it has no header."
    )


def _any(positions: Positions, parts: tuple[str, ...]) -> bool:
    return any(part in positions for part in parts)


def _doubted(table: Table, positions: Positions) -> set[str]:
    """Parts whose header fits but whose first cells do not."""
    key = next((positions[part] for part in ("order", *_BUYER_PARTS) if part in positions), None)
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


def _listed(table: Table, positions: Positions) -> Listed | None:
    """One row an order, with a column such as "Items" that lists them."""
    if "item" not in positions or not rank(table.header[positions["item"]], _PLURAL):
        return None
    orders = list(filter(None, table.cells(positions["order"]))) if "order" in positions else []
    if len(set(orders)) < len(orders) or _any(positions, ("sku", "product_id", "title")):
        return None
    text = "".join(table.cells(positions["item"]))
    separator = next((mark for mark in "|;\n," if mark in text), None)
    shared = {p: n for p, n in positions.items() if p == "item" or p not in LINE_PARTS}
    return Listed(shared, separator) if separator else None


def _slots(table: Table) -> tuple[Positions, ...]:
    """The groups of columns like "Product Item 2 SKU", or the packed cells like "line_item_2"."""
    slots: dict[int, Positions] = defaultdict(dict)
    for position, header in enumerate(table.header):
        if found := _NUMBERED.fullmatch(spellings(header)[0]):
            stem = found[1] + found[3]
            part = next((part for part in LINE_PARTS if rank(stem, ORDERS[part])), None)
            if stem == "lineitem" and any("name:" in cell for cell in table.cells(position)):
                part = "packed"
            if part:
                slots[int(found[2])].setdefault(part, position)
    if any("packed" in slot for slot in slots.values()):
        # Packed cells say more than the wide columns beside them. Late ones may be blank so far.
        cells = (slot.get("packed", slot.get("item")) for _, slot in sorted(slots.items()))
        return tuple({"packed": position} for position in cells if position is not None)
    return tuple(slot for _, slot in sorted(slots.items()) if _any(slot, ITEM_PARTS))
