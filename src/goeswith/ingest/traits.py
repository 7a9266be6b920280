"""What a file says a product is: its category, type, vendor, tags, options and description."""

import html
from collections.abc import Sequence
from itertools import takewhile

import polars as pl

from goeswith.ingest.words import says

_DESCRIPTION_CHARACTERS = 400
_MARKUP = r"(?is)<(?:style|script)\b.*?(?:</(?:style|script)>|$)|</?[a-z!][^>]*(?:>|$)"
_NAME = r"^[^\d_-]*(?:\p{L}{3}|\p{Han})[^\d_-]*$|\p{L}.*\s|\s.*\p{L}"


def are_names(ids: pl.Series) -> bool:
    """Whether most are words, like "Bread", rather than codes."""
    return ids.str.contains(_NAME).sum() > ids.count() / 2


def shared_title(titles: Sequence[str | None]) -> str | None:
    """The words that every title starts with: "Tee" for "Tee - S" and "Tee - M"."""
    places = zip(*(title.split() for title in titles if title), strict=False)
    shared = takewhile(lambda words: len(set(words)) == 1, places)
    return " ".join(words[0] for words in shared).rstrip(" -–,/(:") or None


def classified(products: pl.DataFrame) -> pl.DataFrame:
    """With the whole path as `category`. Where there is none, the type stands in."""
    kind, category = (
        pl.when(~says(pl.col(name), "not_a_type")).then(name) for name in ("type", "category")
    )
    path = pl.concat_str("department", category, "subcategory", separator=">", ignore_nulls=True)
    steps = path.str.replace_all(r"\s*>\s*", ">").str.split(">").list.unique(maintain_order=True)
    stated = ["department", "category", "subcategory", "type"]
    path = steps.list.join(" > ").replace("", None).fill_null(kind)
    distinct = products.select(stated).unique().with_columns(kind=kind, path=path)
    found = products.join(distinct, on=stated, how="left", nulls_equal=True, maintain_order="left")
    return products.with_columns(type=found["kind"], category=found["path"])


def plain_text(markup: pl.Expr) -> pl.Expr:
    text = markup.str.replace_all(_MARKUP, " ").str.replace_all(r"\s+", " ")
    return unescaped(text.str.head(_DESCRIPTION_CHARACTERS)).str.strip_chars()


def unescaped(text: pl.Expr) -> pl.Expr:
    escaped = pl.when(text.str.contains(r"&#?\w+;")).then(text)
    return escaped.map_elements(html.unescape, pl.String).fill_null(text)


def listed(cell: pl.Expr) -> pl.Expr:
    """The entries of a cell such as "red, green"."""
    entries = cell.str.extract_all(r"(?:\\,|[^,;|])+")
    return entries.list.eval(pl.element().str.strip_chars().str.replace_all(r"\\,", ","))


def options_of(variants: pl.DataFrame, lists: bool) -> dict[str, dict[str, list[str]]]:
    """Each product's options and their values. `lists`: a cell may hold several values."""
    stated = pl.concat(
        variants.select(
            "product",
            name=pl.col(f"option{n}_name").forward_fill().over("product"),
            value=listed(pl.col(f"option{n}")) if lists else pl.concat_list(f"option{n}"),
        )
        for n in "123"
    ).explode("value", empty_as_null=True)
    stated = stated.drop_nulls().filter(pl.col("value") != "Default Title")
    options: dict[str, dict[str, list[str]]] = {}
    for product, name, value in stated.unique(maintain_order=True).iter_rows():
        options.setdefault(product, {}).setdefault(name, []).append(value)
    return options
