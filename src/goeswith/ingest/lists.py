"""Finding a column whose cells each list a whole order, as names or as records."""

import re

import polars as pl

from goeswith.ingest.matching import Positions, assign, rank
from goeswith.ingest.shapes import ENTRY, Listed
from goeswith.ingest.tables import Table
from goeswith.ingest.tables.typed import open_frame
from goeswith.ingest.words.headers import ITEM_PARTS, LINE_PARTS, PLURAL, TRAIT_PARTS

_TIMES = r"(\d+) ?[×xX] "  # a count before a name
_RECORD = r"""\{(?:[^{}"]|"(?:[^"\\]|\\.)*"|\{[^{}]*\})*\}"""
_JSON_KEY = r"""["']([\w ]{1,40})["']\s*:"""
_PLAIN_KEY = r"(?:^|, |\|)(\w[\w ]{0,40}): "


def listed(table: Table, positions: Positions) -> Listed | None:
    shared = {p: n for p, n in positions.items() if p not in (*LINE_PARTS, *TRAIT_PARTS)}
    if positions.keys() & {"sku", "product_id", "title"}:
        return None
    for position in [positions["item"]] if "item" in positions else range(len(table.header))[:200]:
        cells = list(filter(None, table.cells(position)))
        if records := _records(cells):
            others = {part: n for part, n in shared.items() if n != position}
            return Listed(others | {"item": position}, *records)
    if "item" not in positions:
        return None
    orders = list(filter(None, table.cells(positions["order"]))) if "order" in positions else []
    shared["item"], text = positions["item"], "".join(cells)
    if len(set(orders)) < len(orders):
        return None
    if _mostly(_TIMES + r"\S", cells):
        entries = ENTRY.str.replace_all(rf"[,;|\n] ?{_TIMES}", "\0${1}× ").str.split("\0")
        fields = {"quantity": ENTRY.str.extract(_TIMES), "item": ENTRY.str.replace(_TIMES, "")}
        return Listed(shared, entries, fields)
    separator = next((mark for mark in "|;\n," if mark in text), None)
    if not separator or not rank(table.header[positions["item"]], PLURAL):
        return None
    name = ENTRY.str.replace(r"""^\s*['"](.*)['"]\s*$""", "$1").str.replace(r" [×x]\d\d?\s*$", "")
    return Listed(shared, ENTRY.str.strip_chars("[]{} ").str.split(separator), {"item": name})


def _mostly(start: str, cells: list[str]) -> bool:
    return 2 * sum(bool(re.match(start, cell)) for cell in cells) > len(cells)


def _records(cells: list[str]) -> tuple[pl.Expr, dict[str, pl.Expr]] | None:
    """For JSON, or what Python prints for it, or "SKU: A1, Qty: 2|SKU: B2, Qty: 1"."""
    json = _mostly(r"\[\s*[{\]]", cells)
    if not json and not _mostly(r"[\w ]{1,40}: .{0,400}, [\w ]{1,40}: ", cells):
        return None
    keys = list(dict.fromkeys(re.findall(_JSON_KEY if json else _PLAIN_KEY, "|".join(cells))))[:200]
    parts = assign(
        open_frame("", pl.DataFrame(schema=dict.fromkeys(keys, pl.String))), "orders", {}
    )
    if not parts.keys() & ITEM_PARTS and "id" in keys and "quantity" in parts:
        parts["product_id"] = keys.index("id")

    def value(key: str) -> pl.Expr:
        if not json:
            return ENTRY.str.extract(f"(?s)(?:^|, ){key}: (.*?)(?:, (?:{'|'.join(keys)}):|$)")
        printed = ENTRY.str.extract(rf"""'{key}': ('[^']*'|"[^"]*"|[^,}}]*)""").str.strip_chars(
            "'\""
        )
        return pl.coalesce(ENTRY.str.json_path_match(f"$['{key}']"), printed)

    fields = {p: value(keys[n]) for p, n in parts.items() if p in (*LINE_PARTS, *TRAIT_PARTS)}
    split = ENTRY.str.replace_all(rf"\|({'|'.join(keys)}): ", "\0${1}: ").str.split("\0")
    entries = ENTRY.str.extract_all(_RECORD) if json else split
    return (entries, fields) if fields.keys() & ITEM_PARTS else None
