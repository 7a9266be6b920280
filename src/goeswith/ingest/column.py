"""A column of text as its distinct values and a number a row.

Exports repeat themselves, so trimming, parsing and judging are done once for each distinct value,
and twenty million rows take 80 MB a column.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from goeswith.data import Indices, Mask

# In the expressions that a Column takes, this stands for the cell.
CELL = pl.col("cell")
_BLANK = pl.Series("cell", [None], pl.String)


@dataclass(frozen=True, eq=False, repr=False)
class Column:
    values: pl.Series  # null, then the distinct texts
    codes: Indices  # each row's position in `values`: 0 is a blank cell

    @classmethod
    def of(cls, cells: pl.Series) -> "Column":
        """The values come in no particular order: `joined` and `recode` sort them."""
        categories = pl.Categories.random()
        coded = cells.cast(pl.Categorical(categories))
        codes = (coded.to_physical().cast(pl.Int32) + 1).fill_null(0).to_numpy()
        return cls(pl.concat([_BLANK, categories.to_series().alias("cell")]), codes)

    @classmethod
    def blank(cls, rows: int) -> "Column":
        return cls(_BLANK, np.broadcast_to(np.int32(0), rows))

    @classmethod
    def joined(cls, columns: Sequence["Column"]) -> "Column":
        """One below the other."""
        values, renumber = _distinct(pl.concat([column.values for column in columns]))
        codes = np.empty(sum(map(len, columns)), np.int32)
        first = row = 0
        for column in columns:
            renumber[first:].take(column.codes, out=codes[row : row + len(column)], mode="clip")
            first, row = first + len(column.values), row + len(column)
        return cls(values, codes)

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def empty(self) -> bool:
        return len(self.values) == 1

    @property
    def filled(self) -> Mask:
        return np.zeros(len(self), bool) if self.empty else self.codes > 0

    def each(self, expression: pl.Expr) -> pl.Series:
        """The expression for each distinct value."""
        return self.values.to_frame().select(expression).to_series()

    def recode(self, expression: pl.Expr) -> "Column":
        return self if self.empty else self.renamed(self.each(expression))

    def renamed(self, values: pl.Series) -> "Column":
        """With these in place of the distinct values. Some may be equal, or null."""
        if values.equals(self.values, check_names=False):
            return self
        return Column.joined([Column(values.alias("cell"), self.codes)])

    def where(self, condition: pl.Expr, among: str = "") -> Mask:
        """The rows whose cell meets the condition, which is tried on cells that match `among`."""
        chosen = np.zeros(len(self.values), bool)
        if not self.empty and len(tried := self.values.str.contains(among).arg_true()):
            met = self.values.gather(tried).to_frame().select(condition.fill_null(False))
            chosen[tried.to_numpy()] = met.to_series().to_numpy()
        return self.rows_of(chosen)

    def rows_of(self, chosen: Mask) -> Mask:
        """The rows that hold one of the chosen distinct values."""
        return chosen.take(self.codes) if chosen.any() else np.zeros(len(self), bool)

    def take(self, rows: Indices | Mask) -> "Column":
        return Column(self.values, self.codes[rows])

    def without(self, rows: Mask) -> "Column":
        """With these rows left blank."""
        return Column(self.values, np.where(rows, 0, self.codes)) if rows.any() else self

    def otherwise(self, other: "Column") -> "Column":
        """With blank cells filled from the other column."""
        if self.empty:
            return other
        blank = np.flatnonzero(self.codes == 0)
        if other.empty or not other.codes[blank].any():
            return self
        used, fillers = np.unique(other.codes[blank], return_inverse=True)
        codes = self.codes.copy()
        codes[blank] = len(self.values) + fillers
        return Column.joined([Column(pl.concat([self.values, other.values.gather(used)]), codes)])

    def texts(self) -> pl.Series:
        return self.values.gather(self.codes)


def _distinct(texts: pl.Series) -> tuple[pl.Series, Indices]:
    """Null and the distinct texts, sorted, and where each text is among them."""
    seen = Column.of(texts)
    order = seen.values.arg_sort(nulls_last=False).to_numpy()
    place = np.empty(len(order), np.int32)
    place[order] = np.arange(len(order))
    return seen.values.gather(order), place[seen.codes]


def commonest(
    groups: Indices, codes: Indices, size: int, weights: np.ndarray | None = None
) -> Indices:
    """For each of `size` groups its most frequent or weightiest code but 0; ties go to the lower."""
    # Most groups have one code, so only rows that differ from their group's last need counting.
    counted = codes > 0
    groups, codes = groups[counted], codes[counted]
    weights = None if weights is None else weights[counted]
    usual = np.zeros(size, np.int32)
    usual[groups] = codes
    others = usual[groups] != codes
    if not others.any():
        return usual
    span = int(codes.max()) + 1
    pairs, which = np.unique(
        groups[others].astype(np.int64) * span + codes[others], return_inverse=True
    )
    group, code = np.r_[np.arange(size), pairs // span], np.r_[usual, pairs % span]
    weight = np.r_[
        np.bincount(groups[~others], None if weights is None else weights[~others], size),
        np.bincount(which, None if weights is None else weights[others]),
    ]
    # Single precision, so that the order of summing cannot break a tie.
    ranked = np.lexsort((-code, weight.astype(np.float32)))
    usual[group[ranked]] = code[ranked]
    return usual
