"""Titles that were typed for one customer, and may name them."""

import numpy as np
import polars as pl

from goeswith.data import Mask
from goeswith.ingest.column import CELL
from goeswith.ingest.gather import Rows
from goeswith.ingest.grouping import Groups
from goeswith.ingest.lines import Lines
from goeswith.ingest.traits import shared_title
from goeswith.ingest.words import folded, mentions

_FEWEST_TITLES, _MANY_TITLES = 3, 20
_RARE_TITLE = 5  # lines
_ADDRESS = r"\S@\S+\.\w"
PERSONAL = mentions(CELL, "personal") | CELL.str.contains(_ADDRESS)


def naming_the_buyer(rows: Rows, lines: Lines, groups: Groups) -> Mask:
    """The lines whose rare title holds the full name of their order's buyer or recipient."""
    found = np.zeros(len(rows), bool)
    for names in (rows[part] for part in ("customer_name", "addressee") if not rows[part].empty):
        rare = lines.title.rows_of(np.bincount(lines.title.codes) <= _RARE_TITLE)
        # Some exports name the buyer on an order's first line only.
        buyers = groups.most(names.codes)[groups.order[rare]]
        texts = pl.DataFrame(
            {"title": lines.title.take(rare).texts(), "name": names.values.gather(buyers)}
        ).select(folded(pl.all()))
        name, title = (pl.format(" {} ", part) for part in ("name", "title"))
        holds = title.str.contains(name, literal=True) & pl.col("name").str.contains(" ")
        found[rare] |= texts.select(holds.fill_null(False)).to_series().to_numpy()
    if not found.any():
        return found
    return lines.title.rows_of(np.bincount(lines.title.codes, found) > 0)


def one_offs(items: pl.DataFrame, lines: Lines, groups: Groups, typed: Mask) -> tuple[Mask, Mask]:
    """The items typed in for one order, and those that plainly speak of a customer."""
    rows = np.flatnonzero(lines.item.rows_of(typed))
    order = np.zeros(len(items), groups.order.dtype)
    item = lines.item.codes[rows]
    order[item] = groups.order[rows]
    again = np.bincount(item[order[item] != groups.order[rows]], minlength=len(items)) > 0
    names = items["id"].set(pl.Series(~typed), None).to_frame("cell")
    personal = names.select(PERSONAL.fill_null(False)).to_series().to_numpy()
    certain = names["cell"].str.contains(_ADDRESS).fill_null(False).to_numpy().copy()
    certain[lines.item.codes[lines.personal]] = True
    return typed & (~again | personal | certain), typed & ((personal & ~again) | certain)


def impersonal(usual: pl.Series, lines: Lines) -> pl.Series:
    """A code whose lines are each titled anew, as for a customer, keeps only their shared words."""
    item, title = lines.item.codes, lines.title
    chosen = usual.replace_strict(title.values, range(len(title.values)), default=0).to_numpy()
    titled = title.filled & (lines.price != 0)
    agreeing = np.bincount(item[titled & (title.codes == chosen[item])], minlength=len(usual))
    total = np.bincount(item[titled], minlength=len(usual))
    rows = titled & lines.item.rows_of((2 * agreeing < total) & (total >= _FEWEST_TITLES))
    if not rows.any():
        return usual
    several = pl.col("title").n_unique()
    typed = (
        pl.DataFrame({"item": item[rows], "title": title.take(rows).texts()})
        .group_by("item")
        .agg(pl.col("title").unique(), anew=(2 * several > pl.len()) | (several >= _MANY_TITLES))
        .filter("anew", pl.col("title").list.len() >= _FEWEST_TITLES)
    )
    shared = pl.Series(
        [shared_title(titles) for titles in typed["title"].to_list()], dtype=pl.String
    )
    return usual.clone().scatter(typed["item"], shared)
