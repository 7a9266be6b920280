"""Which of the tables in a folder, workbook or archive are orders, and which are products."""

from collections.abc import Sequence

from goeswith.data import InputError
from goeswith.ingest.asking import ColumnsError, unclear
from goeswith.ingest.matching import assign, layout_of, tables_of
from goeswith.ingest.options import Options
from goeswith.ingest.plan import Plan, not_orders, plan_orders
from goeswith.ingest.shapes import BasketLines, Long
from goeswith.ingest.tables import Source, Table
from goeswith.ingest.words.layouts import PRODUCT_LAYOUTS, PRODUCT_LIST


def order_plans(source: Source, options: Options, notes: list[str]) -> list[Plan]:
    """Each file or folder that is named must hold orders; other tables in it are passed over."""
    plans: list[Plan] = []
    for group in tables_of(source, "orders", options):
        found, errors = [], []
        for table in group:
            try:
                found.append(plan_orders(table, options))
            except ColumnsError as error:
                errors.append(error)
        if not found:
            raise errors[0]
        # Beside real exports, lines of names are somebody's notes.
        found = [plan for plan in found if not isinstance(plan.shape, BasketLines)] or found
        _pass_over(group, found, "orders", notes)
        plans += found
    if not any(plan.has_items for plan in plans):
        raise not_orders(plans[0].table, plans[0].shape.positions)
    return plans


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
