"""The shapes that a table of orders comes in, each turned into one row a line."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field

import polars as pl

from goeswith.ingest.matching import Positions
from goeswith.ingest.tables import FLAW, Table
from goeswith.ingest.words.cells import YES, says

# Lines have this column, which is the same within a row, where each row is an order.
ROW = "row"
HEADING = "heading"  # a flaw

# Among baskets: a comment, a column's name, or a title with an empty line below it.
_IS_HEADING = pl.col("item").str.contains(r"^(?:# |```|sep=)") | (
    (pl.col(ROW) == 0)
    & (pl.col(ROW).shift(-1) == 1)
    & (
        pl.col("item").shift(-1).is_null()
        | pl.col("item").str.contains("(?i)^(?:items|products|baskets?)$")
    )
    & ((pl.col("item") == pl.col("item").first()).sum() == 1)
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


@dataclass(frozen=True)
class Shape(ABC):
    positions: Positions = field(default_factory=dict)

    @abstractmethod
    def lines(self, table: Table) -> Iterator[pl.DataFrame]:
        """Frames of text with a column for each part."""

    def _frames(self, table: Table, *others: int) -> Iterator[pl.DataFrame]:
        for frame in table.frames(sorted({*self.positions.values(), *others})):
            yield frame.with_row_index(ROW)


@dataclass(frozen=True)
class Long(Shape):
    """A row is a line already."""

    def lines(self, table: Table) -> Iterator[pl.DataFrame]:
        for frame in table.frames(sorted(set(self.positions.values()))):
            yield frame.select(_played(self.positions))


@dataclass(frozen=True)
class Listed(Shape):
    """A row is an order, and one cell lists its items."""

    separator: str = ","

    def lines(self, table: Table) -> Iterator[pl.DataFrame]:
        items = pl.col("item").str.strip_chars("[]{} ").str.split(self.separator)
        for frame in self._frames(table):
            lines = frame.select(ROW, *_played(self.positions)).with_columns(items)
            lines = lines.explode("item", empty_as_null=True)
            yield lines.with_columns(pl.col("item").str.replace(r"""^\s*['"](.*)['"]\s*$""", "$1"))


@dataclass(frozen=True)
class Wide(Shape):
    """A row is an order, with a numbered group of columns, or one packed cell, for each line."""

    slots: tuple[Positions, ...] = ()

    def lines(self, table: Table) -> Iterator[pl.DataFrame]:
        for frame in self._frames(table, *(n for slot in self.slots for n in slot.values())):
            used = []
            for slot in self.slots:
                filled = pl.any_horizontal(
                    pl.col(str(n)).str.strip_chars() != "" for n in slot.values()
                )
                rows = frame.lazy().filter(filled) if used else frame.lazy()
                used.append(rows.select(ROW, *_played(self.positions | slot)))
            lines = pl.concat(used, how="diagonal").sort(ROW, maintain_order=True).collect()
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
        names = {str(position): table.header[position] for position in self.products}
        cell = pl.col("cell")
        count = cell.str.strip_chars().str.replace(",", ".").cast(pl.Float64, strict=False)
        for frame in self._frames(table, *self.products):
            cells = frame.unpivot(list(names), index=ROW, variable_name="item", value_name="cell")
            bought = (
                cells.filter(~cell.is_in(["0", "0.0", "False", "false", "FALSE"]))
                .filter((count.fill_nan(0) > 0) | says(cell, YES))
                .select(ROW, pl.col("item").replace_strict(names, return_dtype=pl.String))
            )
            orders = frame.select(ROW, *_played(self.positions))
            yield orders.join(bought, on=ROW, how="left", maintain_order="left_right")


@dataclass(frozen=True)
class BasketLines(Shape):
    """No header: every cell of a row is an item, perhaps after the order's number."""

    numbered: bool = False
    quoted: bool = False  # each whole line is in quotes

    def lines(self, table: Table) -> Iterator[pl.DataFrame]:
        item = pl.col("item")
        cells = item.list.join(",").str.split(",") if self.quoted else item
        filled = cells.list.slice(int(self.numbered)).list.filter(pl.element().str.contains(r"\S"))
        for rows in table.rows():
            lines = rows.to_frame("item").select(filled).with_row_index(ROW)
            lines = lines.explode("item", empty_as_null=True)
            yield lines.with_columns(pl.when(_IS_HEADING).then(pl.lit(HEADING)).alias(FLAW))
