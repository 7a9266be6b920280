"""Writing a study's results, with nothing about its workers."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TypeAlias

from goeswith.annotation.aggregation import aggregate, majority
from goeswith.annotation.labels import Label
from goeswith.annotation.statistics import Statistics, table_2
from goeswith.annotation.study import Study
from goeswith.data import InputError
from goeswith.text import Encoder
from goeswith.web.sheets import csv_text

Rows: TypeAlias = list[tuple[object, ...]]

FORMAT = 1
SUMMARY = "statistics.json"
JUDGEMENTS = "judgements.csv"
HEADERS = {
    "bundle_intent": ("bundle ID", "intent"),
    "bundle_item": ("bundle ID", "item ID"),
    "item_categories": ("item ID", "categories"),
    "item_titles": ("item ID", "titles"),
    "session_bundle": ("session ID", "bundle ID"),
    "session_item": ("session ID", "item ID"),
    "user_bundle": ("user ID", "bundle ID", "timestamp"),
    "user_item": ("user ID", "item ID", "timestamp"),
    "user_session": ("user ID", "session ID", "timestamp"),
}


def study_bundles(
    study: Study, encoder: Encoder, threshold: float | None = None
) -> dict[int, list[Label]]:
    """The bundles of every session that has an accepted answer.

    One is left out if most workers found bundles and none survives the merging: it would pass for
    a session with no bundle.
    """
    accepted = study.answers()
    if not accepted:
        raise InputError(
            f"{study.folder} has no accepted answer yet: `goeswith annotate status` shows why."
        )
    if study.settings.kind == "judge":
        return {
            s.id: [Label(s.items)] * majority(accepted[s.id])
            for s in study.sessions()
            if s.id in accepted
        }
    merged = aggregate(accepted, encoder, threshold)
    return {id_: found for id_, found in merged.items() if found or not majority(accepted[id_])}


def export_bundlerec(study: Study, bundles: Mapping[int, Sequence[Label]], out: Path) -> Statistics:
    """Write the BundleRec layout. Item ids are the shop's own; all other ids count from 0."""
    tables: dict[str, Rows] = {name: [] for name in HEADERS}
    users: dict[int | None, int] = {}
    sessions = [session for session in study.sessions() if session.id in bundles]
    for number, session in enumerate(sessions):
        user = users.setdefault(session.shopper, len(users))
        tables["user_session"].append((user, number, session.day))
        tables["session_item"] += [(number, item) for item in session.items]
        for label in bundles[session.id]:
            bundle = len(tables["bundle_intent"])
            tables["bundle_intent"].append((bundle, label.intent))
            tables["bundle_item"] += [(bundle, item) for item in label.items]
            tables["session_bundle"].append((number, bundle))
            tables["user_bundle"].append((user, bundle, session.day))
            tables["user_item"] += [(user, item, session.day) for item in label.items]
    # Unbundled products have titles too: in the published data their absence gives them away.
    for item in dict.fromkeys(item for session in sessions for item in session.items):
        product = study.products[item]
        tables["item_titles"].append((item, product.title))
        tables["item_categories"].append((item, _bracketed(product.category)))

    _claim(out, other_kind=JUDGEMENTS)
    for name, rows in tables.items():
        (out / f"{name}.csv").write_text(csv_text(HEADERS[name], rows), "utf-8", newline="")
    statistics = table_2(out)
    _summarise(out, asdict(statistics))
    return statistics


def export_judgements(study: Study, bundles: Mapping[int, Sequence[Label]], out: Path) -> None:
    """Write each judged bundle's votes and its majority verdict."""
    accepted = study.answers()
    rows = []
    for session in study.sessions():
        if session.id in bundles:
            yes = sum(map(bool, accepted[session.id]))
            titles = " | ".join(study.products[item].title for item in session.items)
            verdict = "yes" if bundles[session.id] else "no"
            rows.append((session.bundle, titles, yes, len(accepted[session.id]) - yes, verdict))
    _claim(out, other_kind="bundle_item.csv")
    text = csv_text(("bundle", "titles", "yes", "no", "sensible"), rows)
    (out / JUDGEMENTS).write_text(text, "utf-8", newline="")
    _summarise(out, {"judged": len(rows), "sensible": sum(map(bool, bundles.values()))})


def _bracketed(category: str) -> str:
    """In this layout a comma parts two names unless a space follows, and brackets are syntax."""
    names = category.translate(str.maketrans("[]", "()")).split(" > ")
    return "[[" + ",".join(re.sub(r",(?! )", ", ", name) for name in names) + "]]"


def _claim(out: Path, other_kind: str) -> None:
    """Only an earlier export of the same kind may be written over."""
    if (out / SUMMARY).is_file():
        if (out / other_kind).exists():
            raise InputError(f"{out} holds another kind of study's export: choose a new folder.")
        return
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out} holds other files: export to a new or empty folder.")
    out.mkdir(parents=True, exist_ok=True)
    _summarise(out, {})


def _summarise(out: Path, figures: Mapping[str, object]) -> None:
    (out / SUMMARY).write_text(json.dumps({"format": FORMAT, **figures}, indent=2) + "\n")
