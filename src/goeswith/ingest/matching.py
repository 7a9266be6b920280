"""Which column plays which part, going by the headers."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import cache, lru_cache
from typing import TypeAlias

from goeswith.data import InputError
from goeswith.ingest.asking import unclear
from goeswith.ingest.options import Options
from goeswith.ingest.tables import Source, Table, open_tables
from goeswith.ingest.words import in_english, unaccented
from goeswith.ingest.words.headers import TABLES
from goeswith.ingest.words.layouts import Layout

Positions: TypeAlias = dict[str, int]  # part: column

_RECBOLE_TYPE = re.compile(r":(token|float)(_seq)?$")
_TABLE_NAME = re.compile(r"^\w+\.(?=\w+$)|^[^/]*\w/(?=\w)")  # "items.sku", "Order Lines/Product"
_LONGEST_HEADER = 200
_SCANNED_CELLS = 120
_SCANNED_COLUMNS = 1_000  # beyond these, a table has only products or numbered lines


@lru_cache(4096)
def spellings(header: str) -> tuple[str, ...]:
    """A header as patterns see it: whole, without its (unit) or its table, then in English."""
    text = unaccented(header[:_LONGEST_HEADER].replace("№", "#").casefold()).casefold().strip()
    text = _RECBOLE_TYPE.sub("", text).replace("#", "no")
    forms = [text, re.sub(r"[(\[].*|, .*", "", text), _TABLE_NAME.sub("", text)]
    forms = list(dict.fromkeys(re.sub(r"[\W_]+", "", form) for form in forms))
    english = ("".join(words[::step]) for words in map(in_english, forms) for step in (1, -1))
    return tuple(dict.fromkeys([*forms, *filter(None, english)]))


@cache
def _ranking(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(f"({pattern})" for pattern in patterns))


def rank(header: str, patterns: tuple[str, ...]) -> tuple[int, int] | None:
    """How well a header fits, lowest best; None if it does not."""
    matches = enumerate(map(_ranking(patterns).fullmatch, spellings(header)))
    return min(((found.lastindex or 0, form) for form, found in matches if found), default=None)


def candidates(header: Sequence[str], patterns: tuple[str, ...]) -> list[int]:
    """The columns that fit, best first."""
    ranks = (
        (rank(name, patterns), position) for position, name in enumerate(header[:_SCANNED_COLUMNS])
    )
    return [position for _, position in sorted(pair for pair in ranks if pair[0])]


def tables_of(source: Source, what: str, options: Options) -> list[list[Table]]:
    """Open a source, taking as each table's header the row with the most known headers."""
    headers, chosen = TABLES[what], options.headers(what)
    if unknown := [part for part in chosen if part not in headers]:
        raise InputError(f"No column plays {unknown[0]!r}; the parts are {', '.join(headers)}.")
    named = {spellings(name)[0] for name in chosen.values() if name}

    @cache
    def known(cell: str) -> bool:
        return spellings(cell)[0] in named or any(rank(cell, it) for it in headers.values())

    return open_tables(
        source, lambda row: sum(map(known, set(row[:_SCANNED_CELLS]))), options.encoding
    )


def layout_of(table: Table, layouts: Sequence[Layout], default: Layout) -> Layout:
    for layout in layouts:
        if all(candidates(table.header, (sign,)) for sign in layout.signs):
            return layout
    return default


def assign(
    table: Table,
    what: str,
    chosen: Mapping[str, str],
    layout: Layout | None = None,
    barred: Collection[tuple[str, int]] = (),
) -> Positions:
    """The owner chooses first, then the layout, then the general words, unless `barred`."""
    headers = TABLES[what]
    positions = {part: _named(table, what, part, name) for part, name in chosen.items() if name}
    special = {part: (pattern,) for part, pattern in (layout.parts if layout else {}).items()}
    general = {part: patterns for part, patterns in headers.items() if part not in special}
    for part, patterns in (special | general).items():
        if part not in chosen and patterns != ("",):
            taken = {*(n for its, n in barred if its == part), *positions.values()}
            free = (n for n in candidates(table.header, patterns) if n not in taken)
            if (position := next(free, None)) is not None:
                positions[part] = position
    return positions


def _named(table: Table, what: str, part: str, name: str) -> int:
    if name in table.header:
        return table.header.index(name)
    for position, header in enumerate(table.header):
        if spellings(header)[0] == spellings(name)[0]:
            return position
    raise unclear(f"{table.name} has no column headed {name!r}.", table, what, {}, [part])
