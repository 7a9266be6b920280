"""The shapes that a table of orders comes in, each turned into one row a line."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from goeswith.ingest.column import CELL, Column
from goeswith.ingest.matching import Positions
from goeswith.ingest.tables import FLAW, Table
from goeswith.ingest.words import says

# Lines have this column, which is the same within a row, where each row is an order.
ROW = "row"
HEADING = "heading"  # a flaw
ENTRY = pl.col("entry")  # a cell that lists an order, and then each entry in it

# Among baskets: a comment, a title with an empty line below it, or the names of columns.
_ITEM, _FIRST = pl.col("item"), pl.col(ROW) == 0
_ALONE = _FIRST & (pl.col(ROW).shift(-1) == 1) & (_ITEM.eq(_ITEM.first()).sum() == 1)
_NUMBER = _ITEM.str.contains(r"^\d+$")
_IS_HEADING = (
    _ITEM.str.contains(r"^(?:# |```|sep=)")
    | (_ALONE & (_ITEM.shift(-1).is_null() | _ITEM.str.contains("(?i)^(items|products|baskets?)$")))
    | (_FIRST & (_ITEM.first() == "0") & (_NUMBER == _FIRST).all())
)

_PACKED_FIELDS = {
    "title": r"(?s)^name:(.*?)(?:\|product_id:|\|sku:|\|quantity:|$)",
    **{
        part: rf"(?:^|\|){key}:([^|]*)"
        for part, key in {
            "sku": "sku",
            "product_id": "product_id",
            "variant_id": "_?variation_id",
            "quantity": "quantity",
            "total": "total",
            "refunded_total": "refunded",
            "returned_quantity": "refunded_qty",
        }.items()
    },
}


def _played(positions: Positions) -> list[pl.Expr]:
    named = [pl.col(str(position)).alias(part) for part, position in positions.items()]
    return [*named, pl.col(f"^{FLAW}$")]


def _stacked(frame: pl.DataFrame, positions: Sequence[int | None]) -> pl.Series:
    """These columns, one below the other."""
    blank = pl.Series(dtype=pl.String).extend_constant(None, len(frame))
    return pl.concat([blank if n is None else frame.get_column(str(n)) for n in positions])


@dataclass(frozen=True)
class Shape(ABC):
    positions: Positions = field(default_factory=dict)

    @abstractmethod
    def lines(self, table: Table) -> Iterator[pl.DataFrame]:
        """Frames of text with a column for each part."""

    def _frames(self, table: Table, *others: int) -> Iterator[pl.DataFrame]:
        for frame in table.frames(sorted({*self.positions.values(), *others})):
            if len(frame):
                yield frame.with_row_index(ROW)

    def _beside_orders(self, frame: pl.DataFrame, lines: pl.DataFrame) -> pl.DataFrame:
        """Each line with what its row says of the order. A row without any gives a blank line."""
        orders = frame.select(ROW, *_played(self.positions))
        return orders.join(lines, on=ROW, how="left", maintain_order="left_right")


@dataclass(frozen=True)
class Long(Shape):
    """A row is a line already."""

    def lines(self, table: Table) -> Iterator[pl.DataFrame]:
        for frame in table.frames(sorted(set(self.positions.values()))):
            yield frame.select(_played(self.positions))


@dataclass(frozen=True)
class Listed(Shape):
    """A row is an order, and one cell lists its items."""

    entries: pl.Expr = field(default_factory=lambda: ENTRY)  # splits the cell
    fields: dict[str, pl.Expr] = field(default_factory=dict)  # each part of an entry

    def lines(self, table: Table) -> Iterator[pl.DataFrame]:
        for frame in self._frames(table):
            lines = frame.select(ROW, *_played(self.positions)).rename({"item": "entry"})
            lines = lines.with_columns(self.entries).explode("entry", empty_as_null=True)
            yield lines.with_columns(**self.fields).drop("entry")


@dataclass(frozen=True)
class Wide(Shape):
    """A row is an order, with a numbered group of columns, or one packed cell, for each line."""

    slots: tuple[Positions, ...] = ()

    def lines(self, table: Table) -> Iterator[pl.DataFrame]:
        parts = dict.fromkeys(part for slot in self.slots for part in slot)
        filled = pl.any_horizontal(pl.col(parts).str.contains(r"\S"))
        for frame in self._frames(table, *(n for slot in self.slots for n in slot.values())):
            cells = {
                part: _stacked(frame, [slot.get(part) for slot in self.slots]) for part in parts
            }
            used = pl.DataFrame(cells).with_row_index(ROW).filter(filled)
            lines = self._beside_orders(frame, used.with_columns(pl.col(ROW) % len(frame)))
            if "packed" in lines.columns:
                cell = pl.col("packed").str.strip_chars()
                fields = {part: cell.str.extract(form) for part, form in _PACKED_FIELDS.items()}
                lines = lines.with_columns(**fields).drop("packed")
            yield lines


@dataclass(frozen=True)
class Matrix(Shape):
    """A row is an order, and each product has a column."""

    products: tuple[int, ...] = ()

    def lines(self, table: Table) -> Iterator[pl.DataFrame]:
        names = pl.Series("item", [table.header[position] for position in self.products])
        count = CELL.str.strip_chars().str.replace(",", ".").cast(pl.Float64, strict=False)
        for frame in self._frames(table, *self.products):
            cells = _stacked(frame, self.products)
            filled = (cells != "0").arg_true()
            counted = Column.of(cells.gather(filled)).where(
                (count.fill_nan(0) > 0) | says(CELL, "yes")
            )
            product, row = np.divmod(filled.to_numpy()[counted], len(frame))
            bought = pl.DataFrame([pl.Series(ROW, row, pl.UInt32), names.gather(product)])
            yield self._beside_orders(frame, bought)


@dataclass(frozen=True)
class BasketLines(Shape):
    """No header: every cell of a row is an item, perhaps after the order's number."""

    numbered: bool = False

    def lines(self, table: Table) -> Iterator[pl.DataFrame]:
        filled = _ITEM.list.slice(int(self.numbered)).list.filter(pl.element().str.contains(r"\S"))
        for rows in table.rows():
            lines = rows.to_frame("item").select(filled).with_row_index(ROW)
            lines = lines.explode("item", empty_as_null=True)
            yield lines.with_columns(pl.when(_IS_HEADING).then(pl.lit(HEADING)).alias(FLAW))
