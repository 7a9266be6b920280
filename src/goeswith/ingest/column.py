"""A column of text as its distinct values and a number a row.

Exports repeat themselves, so trimming, parsing and judging are done once for each distinct value,
and twenty million rows take 80 MB a column.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from goeswith.data import Floats, Indices, Mask
from goeswith.ingest.words import says

V = TypeVar("V", bound=np.number[Any])

# In the expressions that a Column takes, this stands for the cell.
CELL = pl.col("cell")
_BLANK = pl.Series("cell", [None], pl.String)


@dataclass(frozen=True, eq=False, repr=False)
class Column:
    values: pl.Series  # null, then the distinct texts
    codes: Indices  # each row's position in `values`: 0 is a blank cell

    @classmethod
    def of(cls, cells: pl.Series) -> "Column":
        """From text, or from all the cells that were cast to one `own_categories()`.

        The values come in no particular order: `joined` sorts them.
        """
        coded = cells.cast(own_categories()) if cells.dtype == pl.String else cells
        codes = (coded.to_physical().cast(pl.Int32) + 1).fill_null(0).to_numpy()
        numbers = pl.Series("cell", np.arange(codes.max(initial=0), dtype=np.uint32))
        values = numbers.cat.to(coded.dtype).cast(pl.String)
        return cls(pl.concat([_BLANK, values]), codes)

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

    @property
    def commonest(self) -> str:
        counts = np.bincount(self.codes, minlength=2)[1:]
        return self.values[1 + int(counts.argmax())] if counts.any() else ""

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

    def says(self, *lists: str) -> Mask:
        """The rows whose whole cell is in one of these lists of words."""
        return self.where(says(CELL, *lists))

    def rows_of(self, chosen: Mask) -> Mask:
        """The rows that hold one of the chosen distinct values."""
        return chosen.take(self.codes) if chosen.any() else np.zeros(len(self), bool)

    def take(self, rows: Indices | Mask) -> "Column":
        return Column(self.values, self.codes[rows])

    def without(self, rows: Mask) -> "Column":
        """With these rows left blank."""
        return Column(self.values, np.where(rows, 0, self.codes)) if rows.any() else self

    def only(self, rows: Mask) -> "Column":
        """With all other rows left blank, and without the values that only they had."""
        if self.empty or rows.all():
            return self
        kept = self.without(~rows)
        unused = np.ones(len(self.values), bool)
        unused[kept.codes] = False
        return Column(self.values.set(pl.Series(unused), None), kept.codes)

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


def own_categories() -> pl.Categorical:
    """A type that numbers texts from 0, apart from all others in the process."""
    return pl.Categorical(pl.Categories.random())


def _distinct(texts: pl.Series) -> tuple[pl.Series, Indices]:
    """Null and the distinct texts, sorted, and where each text is among them."""
    places = texts.rank("dense").fill_null(0).cast(pl.Int32).to_numpy()
    example = np.zeros(places.max() + 1, np.int32)
    example[places] = np.arange(len(texts))
    return pl.concat([_BLANK, texts.gather(example[1:])], rechunk=True), places


def commonest(groups: Indices, values: NDArray[V], size: int, weights: Floats) -> NDArray[V]:
    """For each of `size` groups its weightiest value above 0, or else 0. Ties go to the lower."""
    usual = np.zeros(size, values.dtype)
    if (values > 0).any():
        # Mostly, any one value of a group has over half its weight, which is quick to see.
        usual[groups] = values
        own = np.bincount(groups, weights * (usual[groups] == values), size)
        settled = (own > 0.51 * np.bincount(groups, weights, size)) & (usual > 0) & (usual < np.inf)
        usual[~settled] = 0
        rest = np.flatnonzero(~settled[groups])
        best = (
            pl.LazyFrame({"group": groups[rest], "value": values[rest], "weight": weights[rest]})
            .group_by("group", "value")
            # Rounded after summing, so that the order of the rows cannot break a tie.
            .agg(pl.col("weight").cast(pl.Float64).sum().cast(pl.Float32))
            .filter(pl.col("value").is_between(0, np.inf, "none"))
            .sort("weight", "value", descending=[True, False])
            .unique("group", keep="first")
            .collect()
        )
        usual[best["group"].to_numpy()] = best["value"].to_numpy()
    return usual
