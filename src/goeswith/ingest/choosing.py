"""Which of the tables in a folder, workbook or archive are orders, and which are products."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from goeswith.data import InputError
from goeswith.ingest import guessing
from goeswith.ingest.asking import ColumnsError
from goeswith.ingest.gather import Rows
from goeswith.ingest.matching import assign, layout_of, tables_of
from goeswith.ingest.options import Options
from goeswith.ingest.plan import Plan, not_orders, plan_orders
from goeswith.ingest.shapes import BasketLines, Long
from goeswith.ingest.tables import Source, Table
from goeswith.ingest.words.headers import ITEM_PARTS
from goeswith.ingest.words.layouts import PRODUCT_LAYOUTS, PRODUCT_LIST

_KEYS = ("item", "sku", "product_id", "title")
_KEYS_TRIED, _FEW_PRODUCTS = 60, 5


def order_plans(source: Source, options: Options, notes: list[str]) -> list[Plan]:
    """Each file or folder that is named must hold orders; other tables in it are passed over."""
    plans: list[Plan] = []
    for group in tables_of(source, "orders", options):
        found, errors = _planned(group, options, by_values=False)
        # Values are trusted only where no table here or before has headers that are known.
        if not any(plan.has_items for plan in found) and (not found or not plans):
            guesses = _planned(group, options, by_values=True)[0]
            found = guesses if any(plan.guessed for plan in guesses) else found
        if not found:
            raise errors[0]
        # Beside real exports, lines of names are somebody's notes.
        found = [plan for plan in found if not isinstance(plan.shape, BasketLines)] or found
        _pass_over(group, found, "orders", notes)
        plans += found
    if not any(plan.has_items for plan in plans):
        raise not_orders(plans[0].table, plans[0].shape.positions)
    if guessed := {part: plan.columns[part] for plan in plans for part in plan.guessed}:
        taken = ", ".join(f"{header!r} as the {part}" for part, header in guessed.items())
        notes.append(f"Some headers are not known, so the values decided: {taken}.")
    return plans


def _planned(
    tables: Sequence[Table], options: Options, by_values: bool
) -> tuple[list[Plan], list[ColumnsError]]:
    plans, errors = [], []
    for table in tables:
        try:
            plans.append(plan_orders(table, options, by_values))
        except ColumnsError as error:
            errors.append(error)
    return plans, errors


def product_plans(
    source: Source,
    options: Options,
    notes: list[str],
    sold: Rows | None = None,
    stock: bool = False,
) -> list[Plan]:
    """A table must name its products, as the orders in `sold` do, and may have to give stock."""
    plans: list[Plan] = []
    chosen = options.headers("products")
    if "item" in chosen:
        chosen = {"sku": "", "product_id": "", **chosen}
    needed = [_KEYS, ("stock", "in_stock", "tracker")][: 1 + stock]
    for group in tables_of(source, "products", options):
        layouts = ((table, layout_of(table, PRODUCT_LAYOUTS, PRODUCT_LIST)) for table in group)
        found = [Plan(it, Long(assign(it, "products", chosen, how)), how) for it, how in layouts]
        if not (found := [plan for plan in found if chosen or not _holds_orders(plan)]):
            raise InputError(f"{group[0].name} holds orders: give a list of products instead.")
        if sold and not chosen.keys() & _KEYS[:3]:
            found = [_keyed(plan, sold, alone=len(group) == 1) for plan in found]
        for parts in needed:
            first, found = found[0], [plan for plan in found if plan.columns.keys() & parts]
            if not found:
                what = "item, SKU or title" if parts is _KEYS else "stock"
                raise first.unclear(
                    f"{first.table.name} has no {what} column.", parts[0], "products"
                )
        _pass_over(group, found, "products", notes)
        plans += found
    return plans


def _holds_orders(plan: Plan) -> bool:
    """Whether it has orders of several lines, and names a product in more than one."""
    table, positions = plan.table, plan.shape.positions
    order = assign(table, "orders", {}).get("order")
    key = next((positions[part] for part in _KEYS if part in positions), None)
    if plan.layout.platform or order is None or key is None:
        return False
    lines = {line for line in zip(table.cells(order), table.cells(key), strict=True) if all(line)}
    return bool(lines) and all(len(set(cells)) < len(lines) for cells in zip(*lines, strict=True))


def _keyed(plan: Plan, sold: Rows, alone: bool) -> Plan:
    """The products table, identified by whichever of its columns holds what the orders name."""
    table, positions = plan.table, plan.shape.positions
    names = [sold[part].values[1:] for part in ITEM_PARTS if not sold[part].empty]
    own = [positions[part] for part in (*_KEYS[1:3], *_KEYS) if part in positions]
    if not names or not any(map(any, table.sample)):
        return plan
    if own and 2 * names[0].is_in(table.cells(own[0])).sum() > len(table.sample):
        return plan
    tried = range(len(table.header))[:_KEYS_TRIED]
    cells = pl.concat(frame.select(map(str, tried)) for frame in table.frames(tried))
    cells = cells.select(pl.all().str.strip_chars(" '").str.strip_suffix(".0"))
    hits = [names[0].is_in(c.implode()).sum() * (2 * c.n_unique() > c.count()) for c in cells]
    usual = max((hits[n] for n in own if n in tried), default=0)
    if max(hits) > 2 * usual and 2 * max(hits) >= len(names[0]):
        key = hits.index(max(hits))
        part = "item" if plan.layout.platform else "sku"  # a platform must get its own SKUs back
        others = {p: n for p, n in positions.items() if n != key} | {part: key}
        return replace(plan, shape=Long(guessing.title_column(table, others) | others))
    telling = alone and not plan.layout.platform and min(len(names[0]), len(cells)) >= _FEW_PRODUCTS
    if telling and not any(pl.concat(names).is_in(c.implode()).any() for c in cells):
        raise plan.unclear(f"No product in {table.name} is in the orders.", "item", "products")
    return plan


def _pass_over(group: Sequence[Table], found: Sequence[Plan], what: str, notes: list[str]) -> None:
    used = {plan.table for plan in found}
    widths = {len(table.header) for table in used}
    for table in (table for table in group if table not in used):
        # A part that was cut from a larger file has its columns, but a row in place of the header.
        if len(table.header) in widths and any(cell[:1].isdecimal() for cell in table.header):
            raise InputError(f"{table.name} has no header: give it the header of the other files.")
        notes.append(f"{table.name} was passed over: it holds no {what}.")
