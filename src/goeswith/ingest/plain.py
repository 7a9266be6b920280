"""Tables that need no cleaning: any table as text, stock counts and lists of customers."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import polars as pl

from goeswith.data import InputError
from goeswith.ingest.column import CELL
from goeswith.ingest.gather import Rows, gather
from goeswith.ingest.matching import Headers, assign, tables_of
from goeswith.ingest.numbers import parse_numbers
from goeswith.ingest.options import Options
from goeswith.ingest.plan import Plan
from goeswith.ingest.shapes import BasketLines, Long
from goeswith.ingest.tables import FLAW, OVERLONG, Source, Table, open_tables
from goeswith.ingest.words.headers import CUSTOMERS, STOCK


def read_table(source: Source) -> pl.DataFrame:
    """Any file that `read` takes, as trimmed text under its own headers. Blank cells are null."""
    frames = []
    for table in chain(*open_tables(source, lambda _: 0, None)):
        names = {str(table.header.index(name)): name for name in table.header if name}
        for piece in table.pieces():
            for frame in piece.frames(list(map(int, names))):
                if FLAW in frame.columns:
                    _refuse_overlong(table.name, (frame[FLAW] == OVERLONG).any())
                    frame = frame.filter(pl.col(FLAW).is_null()).drop(FLAW)
                frames.append(frame.rename(names))
        frames.append(pl.DataFrame(schema=dict.fromkeys(names.values(), pl.String)))
    text = pl.concat(frames, how="diagonal").select(pl.all().str.strip_chars().replace("", None))
    return text.filter(pl.any_horizontal(pl.all().is_not_null())) if text.width else text


def read_stock(source: Source) -> dict[str, float]:
    """Units in stock by product id, summed over rows. A product with a blank count is left out."""
    rows = read_parts(source, STOCK, ("item", "stock"), Options())
    units = parse_numbers({"stock": rows["stock"]}, None, [])["stock"]
    if (wrong := rows["stock"].filled & rows["item"].filled & np.isnan(units)).any():
        raise InputError(f"The stock of {rows['item'].take(wrong).texts()[0]!r} is not a number.")
    counts = pl.DataFrame({"item": rows["item"].texts(), "units": units}).drop_nans().drop_nulls()
    return dict(counts.group_by("item", maintain_order=True).sum().iter_rows())


def read_customer_ids(source: Source, column: str | None = None) -> list[str]:
    """The distinct ids in a table's customer column, or in a bare list of one id a line."""
    plans, chosen = [], {"customer": column} if column else {}
    for table in chain(*tables_of(source, CUSTOMERS, chosen, None)):
        if positions := assign(table, CUSTOMERS, chosen):
            plans.append(Plan(table, Long(positions)))
        elif not any(cell for row in (table.header, *table.sample) for cell in row[1:]):
            plans.append(Plan(table, BasketLines()))
        else:
            raise InputError(f"{table.name} has several columns, and none is headed 'customer'.")
    rows = gather(plans)
    ids = rows["customer"].otherwise(rows["item"]).texts()
    return ids.drop_nulls().unique(maintain_order=True).to_list()


def read_parts(
    source: Source,
    headers: Headers,
    needed: Sequence[str],
    options: Options,
    what: str = "",
) -> Rows:
    """The columns that play these parts."""
    plans, chosen = [], options.headers(what)
    for group in tables_of(source, headers, chosen, options.encoding):
        found = [Plan(table, Long(assign(table, headers, chosen))) for table in group]
        fitting = [plan for plan in found if plan.shape.positions.keys() >= set(needed)]
        if not fitting:
            raise _lacking(found[0].table, [p for p in needed if p not in found[0].shape.positions])
        plans += fitting
    return sound_rows(plans)


def sound_rows(plans: Sequence[Plan]) -> Rows:
    """Every row but a cut-off last one."""
    rows = gather(plans)
    _refuse_overlong(plans[0].table.name, rows[FLAW].where(CELL == OVERLONG).any())
    flawed = rows[FLAW].filled
    return Rows(
        {part: column.without(flawed) for part, column in rows.columns.items()}, rows.counts
    )


def _lacking(table: Table, parts: Sequence[str]) -> InputError:
    return InputError(f"{table.name} has no column headed {' or '.join(map(repr, parts))}.")


def _refuse_overlong(name: str, found: bool | np.bool_) -> None:
    if found:
        raise InputError(
            f"A row of {name} has more cells than the header has columns: "
            "put quotes around text that holds the separator."
        )
