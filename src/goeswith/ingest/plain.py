"""Tables that need no cleaning: any table as text, and lists of customers."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import polars as pl

from goeswith.data import InputError
from goeswith.ingest.asking import unclear
from goeswith.ingest.column import CELL
from goeswith.ingest.gather import Rows, gather
from goeswith.ingest.matching import assign, tables_of
from goeswith.ingest.options import Options
from goeswith.ingest.plan import Plan
from goeswith.ingest.shapes import BasketLines, Long
from goeswith.ingest.tables import FLAW, OVERLONG, Source, open_tables, overlong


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


def read_customer_ids(source: Source, column: str | None = None) -> list[str]:
    """The distinct ids in a table's customer column, or in a bare list of one id a line."""
    plans, chosen = [], {"customer": column} if column else {}
    for table in chain(*tables_of(source, "customers", Options())):
        if positions := assign(table, "customers", chosen):
            plans.append(Plan(table, Long(positions)))
        elif not any(cell for row in (table.header, *table.sample) for cell in row[1:]):
            plans.append(Plan(table, BasketLines()))
        else:
            raise InputError(f"{table.name} has several columns, and none is headed 'customer'.")
    rows = gather(plans)
    ids = rows["customer"].otherwise(rows["item"]).texts()
    return ids.drop_nulls().unique(maintain_order=True).to_list()


def read_parts(source: Source, what: str, needed: Sequence[str], options: Options) -> Rows:
    """The columns that play the parts of this kind of table."""
    plans = []
    for group in tables_of(source, what, options):
        found = [Plan(table, Long(assign(table, what, options.headers(what)))) for table in group]
        plans += (fitting := [plan for plan in found if plan.columns.keys() >= set(needed)])
        if not fitting:
            lacking = [part for part in needed if part not in found[0].columns]
            message = f"{group[0].name} has no column headed {' or '.join(map(repr, lacking))}."
            raise unclear(message, group[0], what, found[0].shape.positions, lacking)
    return sound_rows(plans)


def sound_rows(plans: Sequence[Plan]) -> Rows:
    """Every row but a cut-off last one."""
    rows = gather(plans)
    _refuse_overlong(plans[0].table.name, rows[FLAW].where(CELL == OVERLONG).any())
    flawed = rows[FLAW].filled
    return Rows(
        {part: column.without(flawed) for part, column in rows.columns.items()}, rows.counts
    )


def _refuse_overlong(name: str, found: bool | np.bool_) -> None:
    if found:
        raise overlong(f"A row of {name}")
