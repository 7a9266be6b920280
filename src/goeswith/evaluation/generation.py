"""The bundle-generation layout: BundleRec's sessions in a published split, all with titles."""

import html
import json
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from goeswith.data import Bundle, Catalogue, InputError, Shop
from goeswith.evaluation.labelled import LabelledSession, bundles_of, labelled_shop
from goeswith.evaluation.phrases import PhraseExam
from goeswith.evaluation.ranks import RankExam, hide_each
from goeswith.evaluation.sets import DetectionExam, judge_sets
from goeswith.evaluation.split import Exam, Plan, Split, require_protocol
from goeswith.ingest import read


def is_generation(folder: Path) -> bool:
    return (folder / "train.jsonl").is_file()


def read_titles(folder: Path) -> dict[str, str]:
    table = pl.read_csv(folder / "titles.csv", infer_schema=False, glob=False).fill_null("")
    return {item: html.unescape(title) for item, title in table.iter_rows()}


def read_sessions(folder: Path, part: str) -> list[LabelledSession]:
    """One of "train", "valid" and "test"."""

    def ids(entry: dict[str, list[str]]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(str, entry["items"])))

    path = folder / f"{part}.jsonl"
    try:
        lines = [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]
        return [
            LabelledSession(
                ids(line),
                tuple(
                    Bundle(f"{line['session']}-{n}", ids(b), intent=b["intent"].strip())
                    for n, b in enumerate(line["bundles"])
                ),
            )
            for line in lines
        ]
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(f"{path} must hold a session, its items and bundles a line.") from None


def _training_shop(folder: Path) -> Shop:
    """It goes through `read`, as a user's tables would."""
    sessions = list(enumerate(read_sessions(folder, "train")))
    lines = [(str(order), item) for order, session in sessions for item in session.items]
    labels = [
        (bundle.id, item, bundle.intent, str(order))
        for order, session in sessions
        for bundle in session.bundles
        for item in bundle.items
    ]
    return read(
        pl.DataFrame(lines, ["order", "item"], orient="row"),
        pl.DataFrame(list(read_titles(folder).items()), ["item", "title"], orient="row"),
        pl.DataFrame(labels, ["bundle", "item", "intent", "order"], orient="row"),
    )


@dataclass(frozen=True)
class Generation:
    folder: Path

    def split(self, plan: Plan) -> Split:
        if plan.task == "ranking":
            raise InputError("The generation layout has no customers to rank bundles for.")
        extra = ["unseen-domain"] if plan.task == "detection" else []
        require_protocol(plan, "the generation layout", ["strict", "paper", "unlabelled", *extra])
        shop, teachers = _training_shop(self.folder), []
        notes, catalogue = ["The published split by session."], shop.catalogue
        if plan.protocol == "unseen-domain":
            shop = labelled_shop(catalogue, [])
            teachers = [_training_shop(other) for other in self._other_domains()]
            notes.append("Learned from the other domains' training sessions only.")
        elif plan.protocol == "unlabelled":
            shop = replace(shop, bundles=(), sessions=())
            notes.append("The training sessions are given as orders, without their labels.")
        return Split(
            shop=shop,
            exam=self._exam(plan.task, "valid" if plan.validation else "test", catalogue),
            valid=self._exam(plan.task, "valid", catalogue) if shop.sessions else None,
            teachers=teachers,
            notes=notes,
        )

    def _other_domains(self) -> list[Path]:
        own = self.folder.resolve()
        others = [path for path in own.parent.iterdir() if path != own and is_generation(path)]
        if not others:
            raise InputError(f"There is no other domain beside {self.folder} to learn from.")
        return sorted(others)

    def _exam(self, task: str, part: str, catalogue: Catalogue) -> Exam:
        sessions = read_sessions(self.folder, part)
        if task == "detection":
            return DetectionExam([session.numbered(catalogue) for session in sessions], judge_sets)
        if task == "completion":
            pool = np.arange(len(catalogue), dtype=np.int32)
            members = (catalogue.ids.numbers(bundle.items) for bundle in bundles_of(sessions))
            return RankExam([hide_each(items, pool) for items in members if len(items) > 1])
        return PhraseExam(task, bundles_of(sessions), catalogue)
