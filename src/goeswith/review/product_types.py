"""Correcting the products' types."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

from goeswith.bundler import Bundler
from goeswith.data import InputError
from goeswith.review.transaction import changing
from goeswith.web.sheets import from_text


def correct_types(
    run: Bundler, move: Mapping[str, str] | None = None, rename: Mapping[str, str] | None = None
) -> None:
    """Move products, by id, into types, and rename types.

    An empty name takes a move back. Renaming a type as another merges the two.
    """
    by_type = defaultdict(list)
    for item, name in (move or {}).items():
        by_type[name].append(item)
    with changing(run) as (model, log):
        types = model.signals.types
        for old, new in (rename or {}).items():
            types = types.corrected(types.renaming(old, new))
        for name, items in by_type.items():
            types = types.corrected(types.moving(items, name))
        log.record_settings({"types": asdict(types.corrections)})


def moves_in(file: Path, model: Bundler) -> dict[str, str]:
    """The rows of a table of `item` and `type` that differ from the present types."""
    from goeswith.ingest import read_table

    table = read_table(file)
    headers = {header.casefold(): header for header in table.columns}
    if missing := {"item", "type"} - headers.keys():
        raise InputError(f"{file.name} has no column headed {min(missing)!r}.")
    rows = table.select(headers["item"], headers["type"]).drop_nulls(headers["item"]).fill_null("")
    given = {from_text(item): from_text(name) for item, name in rows.iter_rows()}
    present = map(model.signals.types.label, model.shop.catalogue.ids.numbers(given))
    return {
        item: name for (item, name), now in zip(given.items(), present, strict=True) if name != now
    }
