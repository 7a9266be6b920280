"""Reading tables piece by piece, on any number of workers, into compact columns."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from goeswith import workers
from goeswith.data import Indices, InputError
from goeswith.ingest import limits
from goeswith.ingest.column import CELL, Column, own_categories
from goeswith.ingest.plan import Plan
from goeswith.ingest.shapes import ROW
from goeswith.ingest.words import MAYBE_A_CODE, NEVER_A_VALUE, NO_VALUE
from goeswith.ingest.words.headers import BUYER_PARTS

# In these, NA or None may be meant.
_FREE_TEXT = ("item", "title", "description", "name", "intent", "option1", "option2", "option3")
_CODES = ("sku", "product_id")
_IDS = ("order", "reverses", "sku", "product_id", "item", "parent", "customer", "bundle")
_GROUPED = r"^[1-9]\d{0,2}(?:[ ,.']\d{3})+$"
# Marks of direction can make a title read as another, and the rest hide in ids.
_INVISIBLE = r"[\x00\p{Bidi_Control}\ufeff\u200b\u2060]"


@dataclass(frozen=True, eq=False)
class Rows:
    """Every row of some tables. A part that none of them has is a blank column."""

    columns: dict[str, Column]
    counts: Sequence[int]  # the rows of each table

    def __len__(self) -> int:
        return sum(self.counts)

    def __getitem__(self, part: str) -> Column:
        return self.columns[part] if part in self.columns else Column.blank(len(self))

    def spread(self, facts: Sequence[int] | Sequence[bool]) -> Indices:
        """One fact a table as one a row."""
        return np.repeat(np.asarray(facts, np.min_scalar_type(max(facts))), self.counts)


def gather(plans: Sequence[Plan]) -> Rows:
    pieces = [
        (number, replace(plan, table=piece))
        for number, plan in enumerate(plans)
        for piece in plan.table.pieces()
    ]
    counts, blocks = [0] * len(plans), []
    results = workers.map_parts(read_piece, enumerate(piece for _, piece in pieces))
    for (number, _), rows in zip(pieces, results, strict=True):
        counts[number] += len(rows)
        blocks.append(rows)
    columns = {}
    for part in dict.fromkeys(part for block in blocks for part in block.columns):
        column = Column.joined([block[part] for block in blocks])
        columns[part] = _undo_spreadsheet(column, part) if part in _IDS else column
        for block in blocks:
            block.columns.pop(part, None)  # so that the rows are never held twice
    return Rows(columns, counts)


def read_piece(numbered: tuple[int, Plan]) -> Rows:
    """Parse and tidy one piece. What depends on other pieces is left to the caller."""
    number, plan = numbered
    types: dict[str, pl.DataType] = defaultdict(own_categories)
    blocks: list[pl.DataFrame] = []
    for lines in plan.shape.lines(plan.table):
        if ROW in lines.columns:
            if "order" not in lines.columns:
                lines = lines.with_columns(order=pl.format(f"{number}.{len(blocks)}.{{}}", ROW))
            lines = lines.drop(ROW)
        if plan.returns:
            lines = lines.with_columns(event=pl.lit("refund"))
        blocks.append(pl.DataFrame([cells.cast(types[cells.name]) for cells in lines]))
    coded = pl.concat(blocks, how="diagonal") if blocks else pl.DataFrame()
    zeros = {"variant_id", "parent_line", *plan.layout.zero_is_blank}
    if "email" in plan.shape.positions:
        zeros.add("customer")  # guests share it, and their addresses tell them apart
    columns = {}
    for part in coded.columns:
        column = Column.of(coded[part])
        if part == "description":  # sales copy may be of any length, and only its start is used
            column = Column(column.values.str.head(limits.CELL_CHARACTERS), column.codes)
        if (column.values.str.len_chars() > limits.CELL_CHARACTERS).any():
            raise InputError(
                f"The {part} column of {plan.table.name} has a cell of over "
                f"{limits.CELL_CHARACTERS:,} characters, which is the limit."
            )
        columns[part] = Column(_tidy(column.values, part, part in zeros), column.codes)
    return Rows(columns, [len(coded)])


def _tidy(texts: pl.Series, part: str, zero_is_blank: bool) -> pl.Series:
    if texts.str.contains(r"[^\x20-\x7e]").any():
        texts = texts.str.normalize("NFKC" if part == "order" else "NFC").str.replace_all(
            _INVISIBLE, ""
        )
        texts = texts.str.replace_all(r"[\p{Cc}\u00a0\u202f]", " ")
    texts = texts.str.strip_chars()
    if texts.str.contains("^['=]").any():
        # How exports keep a spreadsheet from taking text for a formula or a number.
        texts = texts.str.replace(r"""^'([-=+@].*|\d\S*)$|^="(.*)"$""", "${1}${2}")
    if part in BUYER_PARTS:
        texts = texts.str.to_lowercase().zip_with(texts.str.contains("@", literal=True), texts)
    blanks = NEVER_A_VALUE if part in _FREE_TEXT else NO_VALUE
    if part in _CODES:
        blanks = [blank for blank in blanks if blank not in MAYBE_A_CODE]
    return texts.set(
        texts.is_in([*blanks, "0"] if zero_is_blank else blanks).fill_null(False), None
    )


def _undo_spreadsheet(ids: Column, part: str) -> Column:
    """Ids that a program took for numbers: 17850.0 and 17,850 can be mended, 5.81E+12 cannot."""
    if part in ("order", "reverses") and ids.values.str.contains(_GROUPED).any():
        # Or an order would count twice, were it also in a file that was saved another way.
        ids = ids.recode(
            pl.when(CELL.str.contains(_GROUPED))
            .then(CELL.str.replace_all(r"\D", ""))
            .otherwise(CELL)
        )
    numbers = ids.values.filter(ids.values.str.contains(r"^\d+(?:[.,]\d+(?:[eE]\+\d+)?)?$"))
    if numbers.str.contains(r"^\d[.,]\d{1,8}E\+\d+$").any():
        raise InputError(
            f"A spreadsheet has rounded the long numbers in the {part} column, as in 5.81E+12, so "
            "they cannot be told apart: use the export as it was downloaded."
        )
    pointed = numbers.str.ends_with(".0")
    # Among products, 2.0 may stand beside 2.5.
    if pointed.any() and (
        numbers.str.contains(r"^\d+(?:\.0)?$").all() or part in ("order", "reverses", "customer")
    ):
        return ids.recode(CELL.str.replace(r"^(\d+)\.0$", "$1"))
    return ids
