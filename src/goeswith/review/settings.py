"""Changing what holds for the whole shop: its rules and its stock."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from goeswith.bundler import Bundler
from goeswith.discovery import Rules
from goeswith.review.transaction import changing


def set_rules(run: Bundler, rules: Rules | Mapping[str, Any]) -> None:
    """Replace the rules. They hold at once; the next run also fills the places that they empty."""
    with changing(run) as (model, log):
        log.record_settings({"rules": model.policy.with_rules(Rules.of(rules)).rules.chosen})


def stock_in(file: Path, model: Bundler, options: Mapping[str, Any]) -> dict[str, float]:
    """A file's stock, read with the folder's own options for products, and then with these."""
    from goeswith.ingest import read_stock

    kept = model.policy.decisions.settings.get("reading", {})
    columns = {p: header for p, header in kept.get("columns", {}).items() if "products." in p}
    usual = {name: kept[name] for name in ("decimal", "encoding") if name in kept}
    return read_stock(file, **{**usual, "columns": columns, **options})


def restock(run: Bundler, units: Mapping[str, float]) -> list[str]:
    """Record products' stock, and return the ids that are unknown."""
    with changing(run) as (model, log):
        ids = model.shop.catalogue.ids
        log.record_stock({item: count for item, count in units.items() if item in ids})
    return [item for item in units if item not in ids]
