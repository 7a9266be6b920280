"""The BundleRec layout: a folder of narrow CSV files, which labelling studies also write."""

import html
import re
from pathlib import Path

import polars as pl

from goeswith.data import InputError

_COLUMNS = {
    "bundle_item": ("bundle", "item"),
    "bundle_intent": ("bundle", "intent"),
    "session_bundle": ("order", "bundle"),
    "session_item": ("order", "item"),
    "user_session": ("customer", "order", "time"),
    "user_bundle": ("customer", "bundle", "time"),
    "item_titles": ("item", "title"),
    "item_categories": ("item", "category"),
}
_PATH = re.compile(r"\[([^\[\]]*)\]")
# Names are unquoted: a comma inside one is followed by a space, a comma between two is not.
_BETWEEN_NAMES = re.compile(r",(?! )")


def is_bundlerec(path: Path) -> bool:
    return (path / "bundle_item.csv").is_file()


def bundlerec_tables(folder: Path) -> dict[str, pl.DataFrame]:
    """The folder as `orders`, `products`, `bundles` and `bundle_orders`, in plain text columns."""
    file = {name: _read(folder / f"{name}.csv", columns) for name, columns in _COLUMNS.items()}

    def joined(table: pl.DataFrame, name: str, on: str) -> pl.DataFrame:
        other = file[name].unique(on, keep="first", maintain_order=True)
        return table.join(other, on=on, how="left", maintain_order="left")

    date = pl.from_epoch(pl.col("time").cast(pl.Int64, strict=False)).dt.to_string("%F %T")
    items = pl.concat(file[name].select("item") for name in ("item_titles", "bundle_item"))
    products = joined(items.unique(maintain_order=True), "item_titles", "item")
    bundles = joined(file["bundle_item"].drop_nulls(), "bundle_intent", "bundle")
    orders = joined(file["session_item"].drop_nulls(), "user_session", "order")
    return {
        "orders": orders.with_columns(date),
        "products": joined(products.drop_nulls("item"), "item_categories", "item").with_columns(
            pl.col("title").map_elements(html.unescape, pl.String),
            pl.col("category").map_elements(_longest_path, pl.String),
        ),
        "bundles": joined(bundles, "session_bundle", "bundle"),
        "bundle_orders": file["user_bundle"].drop_nulls(["customer", "bundle"]).with_columns(date),
    }


def _read(path: Path, columns: tuple[str, ...]) -> pl.DataFrame:
    """Columns are taken by position, and a file that is missing or a column it lacks is empty."""
    blank = pl.DataFrame(schema=dict.fromkeys(columns, pl.String))
    if not path.is_file():
        return blank
    try:
        table = pl.read_csv(path, infer_schema=False, glob=False)
    except pl.exceptions.PolarsError:
        raise InputError(f"{path.name} is not a CSV file of {', '.join(columns)}.") from None
    named = (pl.nth(n).alias(name) for n, name in enumerate(columns[: table.width]))
    return pl.concat([blank, table.select(named)], how="diagonal")


def _longest_path(paths: str) -> str:
    steps = (_BETWEEN_NAMES.split(path) for path in _PATH.findall(paths) or [paths])
    longest = max(steps, key=len)
    return html.unescape(" > ".join(longest))
