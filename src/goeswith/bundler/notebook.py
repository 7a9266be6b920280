"""The list in a notebook."""

from typing import Any, Literal

from goeswith.data import InputError
from goeswith.policy import Entry


class Bundles(list[Entry]):
    """A plain list, which also shows as cards in Jupyter and gives a data frame."""

    def to_frame(self, library: Literal["polars", "pandas"] = "polars") -> Any:
        """A row for each bundle: the columns of bundles.csv, with lists for products and slots."""
        from goeswith.report.sheet import COLUMNS

        columns: dict[str, list[Any]] = {n: list(map(cell, self)) for n, cell in COLUMNS.items()}
        columns |= {
            "items": [list(entry.items) for entry in self],
            "titles": [[product.title for product in entry.products] for entry in self],
            "slots": [list(map(_flat, entry.to_json()["slots"])) for entry in self],
            "held": [entry.evidence.held for entry in self],
            "seasonal": [entry.evidence.seasonal for entry in self],
        }
        if library == "polars":
            import polars

            return polars.DataFrame(columns, strict=False)
        if library == "pandas":
            import pandas

            return pandas.DataFrame(columns)
        raise InputError(f"A frame is made by 'polars' or 'pandas', not by {library!r}.")

    def _repr_html_(self) -> str:
        cards = "".join(entry._repr_html_() for entry in self) or "No bundles."
        return f'<div style="display: flex; flex-wrap: wrap; gap: .6rem">{cards}</div>'


def _flat(slot: dict[str, Any]) -> dict[str, Any]:
    ids, titles = ([item[key] for item in slot["items"]] for key in ("id", "title"))
    return slot | {"items": ids, "titles": titles}
