"""What an owner can say where a file leaves doubt."""

import codecs
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias, get_args

from goeswith.data import InputError

DateOrder: TypeAlias = Literal["day-first", "month-first"]
DecimalMark: TypeAlias = Literal["point", "comma"]

_TABLES = ("orders", "products", "bundles", "bundle_orders")


@dataclass(frozen=True)
class Options:
    columns: Mapping[str, str] = field(default_factory=dict)  # "order" or "products.cost": header
    keep: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()
    dates: DateOrder | None = None
    decimal: DecimalMark | None = None
    encoding: str | None = None
    basket_lines: bool = False

    def __post_init__(self) -> None:
        for name, allowed in {
            "dates": get_args(DateOrder),
            "decimal": get_args(DecimalMark),
        }.items():
            if getattr(self, name) not in (None, *allowed):
                raise InputError(f"{name} must be {' or '.join(map(repr, allowed))}.")
        for part in self.columns:
            if part.rpartition(".")[0] not in ("", *_TABLES):
                raise InputError(f"{part!r} names no table: they are {', '.join(_TABLES)}.")
        try:
            codecs.lookup(self.encoding or "utf-8")
        except LookupError:
            raise InputError(f"There is no text encoding called {self.encoding!r}.") from None

    def headers(self, table: str) -> dict[str, str]:
        """The headers chosen for one table's parts. A bare part is one of the orders'."""
        named = ((*part.rpartition("."), header) for part, header in self.columns.items())
        return {part: header for of, _, part, header in named if (of or "orders") == table}
