"""What an owner can say where a file leaves doubt."""

import codecs
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias, get_args

import polars as pl

from goeswith.data import InputError
from goeswith.data.offers import Offer
from goeswith.ingest.words.headers import TABLES

DateOrder: TypeAlias = Literal["day-first", "month-first"]
DecimalMark: TypeAlias = Literal["point", "comma"]


@dataclass
class Options:
    columns: Mapping[str, str] = field(default_factory=dict)  # "order" or "products.cost": header
    keep: Iterable[str] = ()
    drop: Iterable[str] = ()
    dates: DateOrder | None = None
    decimal: DecimalMark | None = None
    encoding: str | None = None
    basket_lines: bool = False
    one_offs: bool = False
    offers: Sequence[Offer] = ()
    remembered: bool = False  # `keep` and `drop` may name products that only earlier orders had

    def __post_init__(self) -> None:
        self.columns = self.columns or {}
        self.keep, self.drop = (
            (ids,) if isinstance(ids, str) else tuple(map(str, ids))
            for ids in (self.keep, self.drop)
        )
        for name, allowed in {
            "dates": get_args(DateOrder),
            "decimal": get_args(DecimalMark),
        }.items():
            if getattr(self, name) not in (None, *allowed):
                raise InputError(f"{name} must be {' or '.join(map(repr, allowed))}.")
        for part in self.columns:
            if part.rpartition(".")[0] not in ("", *TABLES):
                raise InputError(f"{part!r} names no table: they are {', '.join(TABLES)}.")
        try:
            codecs.lookup(self.encoding or "utf-8")
        except LookupError:
            raise InputError(f"There is no text encoding called {self.encoding!r}.") from None

    def names(self, option: Literal["keep", "drop"]) -> pl.Expr:
        """Whether it has a product's `id` or `title`."""
        named = pl.col("id", "title").is_in(getattr(self, option))
        return pl.any_horizontal(named).fill_null(False)

    def headers(self, table: str) -> dict[str, str]:
        """The headers chosen for one table's parts. A bare part is one of the orders'."""
        named = ((*part.rpartition("."), header) for part, header in self.columns.items())
        return {part: header for of, _, part, header in named if (of or "orders") == table}


def parts_and_headers(choices: Iterable[str]) -> dict[str, str]:
    """The `columns` option, from choices such as order=Beleg."""
    parted = [choice.partition("=") for choice in choices]
    if wrong := [part for part, equals, _ in parted if not equals]:
        raise InputError(f"Name a column as PART=HEADER, such as order=Beleg, not {wrong[0]!r}.")
    return {part.strip().lower(): header.strip() for part, _, header in parted}
