"""What to ask the owner when the columns cannot be told."""

import re
from collections.abc import Mapping, Sequence

from goeswith.data import InputError
from goeswith.ingest.tables import Table
from goeswith.ingest.words.headers import TABLES

_ROWS_SHOWN, _CELL_CHARACTERS = 5, 80
# The parts that are worth offering in a menu. Any other can still be named.
_OFFERED = {
    "orders": "order item title quantity price total time customer status category type currency",
    "products": "item title price cost stock category type parent vendor image",
}


class ColumnsError(InputError):
    """It is not clear which column plays which part. `rows` may hold customers' details."""

    table: str  # "orders", "products", "bundles" or "bundle_orders"
    headers: list[str]
    rows: list[list[str]]  # the first few
    parts: list[str]  # those that may be chosen
    missing: list[str]  # those that must be
    guess: dict[str, str]  # part: header


def unclear(
    message: str, table: Table, what: str, guess: Mapping[str, int], missing: Sequence[str]
) -> ColumnsError:
    named = {part: table.header[position] for part, position in guess.items()}
    if code := next((p for p in ("sku", "variant_id", "product_id") if p in named), None):
        named = {**named, **({"title": named["item"]} if "item" in named else {})} | {
            "item": named[code]
        }
    shown = named if has_header(table) else {}
    prefix = "" if what == "orders" else f"{what}."
    choices = [f"{prefix}{part}={shown.get(part, 'HEADER')}" for part in missing]
    error = ColumnsError(message, options={"column": choices})
    error.table, error.headers, error.missing = what, table.header, list(missing)
    error.parts = _OFFERED[what].split() if what in _OFFERED else list(TABLES[what])
    error.guess = {part: header for part, header in named.items() if part in error.parts}
    error.rows = [
        [cell[:_CELL_CHARACTERS] for cell in [*row, *[""] * len(table.header)][: len(table.header)]]
        for row in table.sample[:_ROWS_SHOWN]
    ]
    return error


def has_header(table: Table) -> bool:
    """Whether the first row names the columns, rather than being a row like the others."""
    names = set(table.header) - {""}
    values = any(re.search(r"@|^\W*\d[\d\W]*$", name) for name in names)
    return not values and not any(names & set(row) for row in table.sample if row != table.header)
