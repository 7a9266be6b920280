"""What a table of orders is: its layout, its shape and the part that each column plays."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

from goeswith.ingest import guessing, headerless, lists, values
from goeswith.ingest.asking import ColumnsError, has_header, unclear
from goeswith.ingest.matching import Positions, assign, candidates, layout_of, rank, spellings
from goeswith.ingest.options import Options
from goeswith.ingest.shapes import BasketLines, Long, Shape, Wide
from goeswith.ingest.tables import Table
from goeswith.ingest.words import pattern, unaccented
from goeswith.ingest.words.headers import (
    BUYER_PARTS,
    ITEM_PARTS,
    LINE_PARTS,
    ORDERS,
    PLURAL,
    STATUS_PARTS,
    TRAIT_PARTS,
)
from goeswith.ingest.words.layouts import ORDER_LAYOUTS, ORDER_LINES, Layout

_NUMBERED = re.compile(r"(\D+)(\d+)(\D*)")
_DETAILS = ("time", "void", *STATUS_PARTS, *BUYER_PARTS)


@dataclass(frozen=True)
class Plan:
    table: Table
    shape: Shape
    layout: Layout = ORDER_LINES
    guessed: tuple[str, ...] = ()  # the parts that were found by their values alone

    @property
    def has_items(self) -> bool:
        return not isinstance(self.shape, Long) or _any(self.shape.positions, ITEM_PARTS)

    @property
    def by_customer(self) -> bool:
        """Whether a basket is a customer's day, for want of anything better."""
        return isinstance(self.shape, Long) and "order" not in self.shape.positions

    @property
    def returns(self) -> bool:
        """Whether its file or sheet is called "Returns" or the like, and nothing else."""
        name = unaccented(self.table.name.casefold()).split("(sheet ")[-1].split(".")[0]
        return bool(re.fullmatch(rf"{pattern('refunded')}[^\W_]*[\W\d_]*", name))

    @property
    def large_prices(self) -> bool:
        """Whether they are headed as in rupiah or pesos, in which 25.000 is thousands."""
        return any(re.search("(?i)harga|precio", header) for header in self.columns.values())

    @property
    def columns(self) -> dict[str, str]:
        slot = self.shape.slots[0] if isinstance(self.shape, Wide) else {}
        return {part: self.table.header[n] for part, n in (self.shape.positions | slot).items()}

    def unclear(self, message: str, part: str, what: str = "orders") -> ColumnsError:
        others = {its: position for its, position in self.shape.positions.items() if its != part}
        return unclear(message, self.table, what, others, [part])


def plan_orders(table: Table, options: Options, by_values: bool = False) -> Plan:
    """Raises `ColumnsError` unless the table holds order lines or details of orders."""
    if options.basket_lines:
        return Plan(table, BasketLines(), Layout("a basket a line"))
    layout = layout_of(table, ORDER_LAYOUTS, ORDER_LINES)
    chosen = options.headers("orders")
    positions = _positions(table, chosen, layout)
    if all(candidates(table.header, (name,)) for name in ("rank", "score", "reason")):
        raise unclear(f"{table.name} holds suggestions, not orders.", table, "orders", {}, [])
    if _runs_on(table, positions):
        return Plan(table, BasketLines(numbered=True), Layout("a basket a line"))
    if listed := lists.listed(table, positions):
        return Plan(table, listed, Layout("a basket a row") if layout is ORDER_LINES else layout)

    # A customer's whole history, or a column of one filler word, is a last resort.
    whole = _any(positions, ITEM_PARTS) and _any(positions, ("order", *BUYER_PARTS))
    settled = _has_baskets(table, positions) or ("item" in chosen and "order" in positions)
    if (by_values or whole) and not settled and has_header(table):
        found = {p: n for p, n in guessing.guess(table, positions).items() if chosen.get(p) != ""}
        if _has_baskets(table, found):
            guessed = tuple(part for part in found if found[part] != positions.get(part))
            return Plan(table, Long(found), layout, guessed)
    return Plan(table, Long(positions), layout) if whole else _other_shape(table, positions, layout)


def _has_baskets(table: Table, positions: Positions) -> bool:
    ordered = "order" in positions or (_any(positions, BUYER_PARTS) and "time" in positions)
    return ordered and values.names_products(table, positions)


def _positions(table: Table, chosen: dict[str, str], layout: Layout) -> Positions:
    """Each part goes to the best header whose column's values do not speak against it."""
    if "item" in chosen:
        chosen = dict.fromkeys(("sku", "variant_id", "product_id"), "") | chosen
    positions, barred = assign(table, "orders", chosen, layout), set[tuple[str, int]]()
    while wrong := values.misfits(table, positions) - {*chosen, *layout.parts}:
        barred |= {(part, positions[part]) for part in wrong}
        positions = assign(table, "orders", chosen, layout, barred)
    if not {*positions, *chosen, *layout.parts} & {"price", "total"}:
        positions |= guessing.price_column(table, positions)
    if {*positions, *chosen} & set(STATUS_PARTS):
        return positions
    return positions | guessing.status_column(table, positions)


def _other_shape(table: Table, positions: Positions, layout: Layout) -> Plan:
    slots, matrix = _slots(table), headerless.matrix(table, positions)
    if slots and not (matrix and _name_products(table, slots)):
        shared = {p: n for p, n in positions.items() if p not in (*LINE_PARTS, *TRAIT_PARTS)}
        wide = Layout("numbered product columns") if layout is ORDER_LINES else layout
        return Plan(table, Wide(shared, slots), wide)
    if matrix:
        return Plan(table, matrix, Layout("one-hot matrix"))
    if len(positions) < 2 and (baskets := headerless.basket_lines(table)):
        return Plan(table, baskets, Layout("a basket a line"))
    details = Plan(table, Long(positions), layout)
    if "order" in positions and (details.returns or _any(positions, _DETAILS)):
        return details
    raise not_orders(table, positions)


def not_orders(table: Table, positions: Positions) -> ColumnsError:
    if _any(positions, ITEM_PARTS):
        missing, fault = ["order"], "no order or customer column to show what was bought together"
    elif _any(positions, ("order", *BUYER_PARTS)):
        missing, fault = ["item"], "no product or SKU column"
    else:
        missing, fault = ["order", "item"], "no header for an order, customer or product column"
    message = f"{table.name} has {fault}: export the orders with their items, or name the columns."
    guess = guessing.likeliest(table, guessing.guess(table, positions), missing)
    return unclear(message, table, "orders", guess, missing)


def _any(positions: Positions, parts: tuple[str, ...]) -> bool:
    return any(part in positions for part in parts)


def _runs_on(table: Table, positions: Positions) -> bool:
    """A header like "TID,Items" over rows that go on for as many items as they have."""
    plural = positions == {"order": 0, "item": 1} and rank(table.header[1], PLURAL)
    return bool(plural and not any(table.header[2:]) and any(table.cells(2)))


def _name_products(table: Table, slots: tuple[Positions, ...]) -> bool:
    """Whether "Item 1" and "Item 2" are products: places in an order fill up from the left."""
    if any(len(slot) > 1 for slot in slots):
        return False
    columns = [table.cells(position) for slot in slots for position in slot.values()]
    gaps = any(
        right and not left for pair in pairwise(columns) for left, right in zip(*pair, strict=True)
    )
    return gaps or any(cell.lower() in ("0", "0.0", "false") for cells in columns for cell in cells)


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
    # The first of some baskets, "SKU-12,SKU-7", does not count from 1, or its words come again.
    headers = {table.header[position] for slot in slots.values() for position in slot.values()}
    below = {cell for row in table.sample if row != table.header for cell in row}
    if min(slots, default=0) > 1 or headers & below:
        return ()
    if any("packed" in slot for slot in slots.values()):
        # Packed cells say more than the wide columns beside them. Late ones may be blank so far.
        cells = (slot.get("packed", slot.get("item")) for _, slot in sorted(slots.items()))
        return tuple({"packed": position} for position in cells if position is not None)
    return tuple(slot for _, slot in sorted(slots.items()) if _any(slot, ITEM_PARTS))
