"""Which of the tables in a folder, workbook or archive are orders, and which are products."""

from collections.abc import Sequence

import polars as pl

from goeswith.data import InputError
from goeswith.ingest.asking import ColumnsError, unclear
from goeswith.ingest.matching import assign, layout_of, tables_of
from goeswith.ingest.options import Options
from goeswith.ingest.plan import Plan, not_orders, plan_orders
from goeswith.ingest.shapes import BasketLines, Long
from goeswith.ingest.tables import Source, Table
from goeswith.ingest.words.layouts import PRODUCT_LAYOUTS, PRODUCT_LIST

_KEYS_TRIED = 60


def order_plans(source: Source, options: Options, notes: list[str]) -> list[Plan]:
    """Each file or folder that is named must hold orders; other tables in it are passed over."""
    plans: list[Plan] = []
    for group in tables_of(source, "orders", options):
        found, errors = _planned(group, options, guessing=False)
        # Values are trusted only where no table here or before has headers that are known.
        if not any(plan.has_items for plan in found) and (not found or not plans):
            guesses = _planned(group, options, guessing=True)[0]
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
    tables: Sequence[Table], options: Options, guessing: bool
) -> tuple[list[Plan], list[ColumnsError]]:
    plans, errors = [], []
    for table in tables:
        try:
            plans.append(plan_orders(table, options, guessing))
        except ColumnsError as error:
            errors.append(error)
    return plans, errors


def keyed_by(plan: Plan, sold: pl.Series) -> Plan:
    """The products table, identified by whichever of its columns holds what the orders name."""
    table, positions = plan.table, plan.shape.positions
    columns = range(len(table.header))[:_KEYS_TRIED]
    cells = pl.concat(table.frames(columns), how="diagonal").select(map(str, columns))
    cells = cells.select(pl.all().str.strip_chars().str.strip_prefix("'").str.strip_suffix(".0"))
    found = {n: sold.is_in(cells[:, n].implode()).sum() for n in columns}
    found = {
        n: count for n, count in found.items() if 2 * cells[:, n].n_unique() > cells[:, n].count()
    }
    key = max(found, key=lambda n: found[n], default=0)
    if 2 * found.get(key, 0) < len(sold):
        return plan
    part = "item" if plan.layout.platform else "sku"  # a platform must get its own SKUs back
    return Plan(
        table,
        Long({p: n for p, n in positions.items() if n != key or p == "title"} | {part: key}),
        plan.layout,
    )


def product_plans(
    source: Source, options: Options, notes: list[str], needed: Sequence[str] = ()
) -> list[Plan]:
    """A table must name its products, and have one of the `needed` parts."""
    plans: list[Plan] = []
    chosen = options.headers("products")
    if "item" in chosen:
        chosen = {"sku": "", "product_id": "", **chosen}
    for group in tables_of(source, "products", options):
        layouts = ((table, layout_of(table, PRODUCT_LAYOUTS, PRODUCT_LIST)) for table in group)
        found = [Plan(it, Long(assign(it, "products", chosen, how)), how) for it, how in layouts]
        for parts in filter(None, (("item", "sku", "product_id", "title"), needed)):
            first, found = found[0], [plan for plan in found if plan.columns.keys() & parts]
            if not found:
                wanted = parts[0] if parts is needed else "item, SKU or title"
                message = f"{first.table.name} has no {wanted} column."
                raise unclear(message, first.table, "products", first.shape.positions, parts[:1])
        _pass_over(group, found, "products", notes)
        plans += found
    return plans


def _pass_over(group: Sequence[Table], found: Sequence[Plan], what: str, notes: list[str]) -> None:
    used = {plan.table for plan in found}
    widths = {len(table.header) for table in used}
    for table in (table for table in group if table not in used):
        # A part that was cut from a larger file has its columns, but a row in place of the header.
        if len(table.header) in widths and any(cell[:1].isdecimal() for cell in table.header):
            raise InputError(f"{table.name} has no header: give it the header of the other files.")
        notes.append(f"{table.name} was passed over: it holds no {what}.")
