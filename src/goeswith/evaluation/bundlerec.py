"""The BundleRec layout, under the paper's protocols and under strict ones without their leaks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TypeVar

import numpy as np
import polars as pl

from goeswith.data import Bundle, Catalogue
from goeswith.evaluation.generation import is_generation, read_titles
from goeswith.evaluation.held_bundles import hold_out_bundles
from goeswith.evaluation.labelled import LabelledSession, bundles_of, labelled_shop
from goeswith.evaluation.phrases import PhraseExam
from goeswith.evaluation.ranks import RankExam, hide_each
from goeswith.evaluation.sets import DetectionExam, judge_patterns
from goeswith.evaluation.split import Exam, Plan, Split, require_protocol
from goeswith.ingest.bundlerec import bundlerec_tables
from goeswith.text import words_of
from goeswith.text.tfidf import term_matrix, tfidf

T = TypeVar("T")


def eight_one_one(things: Sequence[T], rng: np.random.Generator) -> list[list[T]]:
    """A random training, validation and test part."""
    parts = np.split(rng.permutation(len(things)), [len(things) * 8 // 10, len(things) * 9 // 10])
    return [[things[n] for n in np.sort(part)] for part in parts]


@dataclass(frozen=True)
class BundleRec:
    folder: Path

    @cached_property
    def tables(self) -> dict[str, pl.DataFrame]:
        return bundlerec_tables(self.folder)

    @cached_property
    def catalogue(self) -> Catalogue:
        """The products that have a title or a bundle: in the published data, the bundled ones."""
        ids, titles, categories = map(list, self.tables["products"].fill_null("").get_columns())
        return Catalogue.of(ids, titles=titles, categories=categories)

    @cached_property
    def sessions(self) -> list[LabelledSession]:
        """A bundle that names no session is a session of its own."""
        orders = self.tables["orders"].group_by("order", maintain_order=True).agg("item")
        items: dict[str | tuple[str], list[str]] = dict(orders.iter_rows())
        labels: dict[str | tuple[str], list[Bundle]] = {order: [] for order in items}
        grouped = self.tables["bundles"].group_by("bundle", "intent", "order", maintain_order=True)
        for id_, intent, order, members in grouped.agg("item").iter_rows():
            bundle = Bundle(id_, tuple(dict.fromkeys(members)), intent=(intent or "").strip())
            labels.setdefault(order or (id_,), []).append(bundle)
            items.setdefault(order or (id_,), []).extend(members)
        return [LabelledSession(tuple(dict.fromkeys(items[k])), tuple(labels[k])) for k in items]

    def split(self, plan: Plan) -> Split:
        extra = ["no-overlap"] if plan.task == "ranking" else []
        require_protocol(plan, "the BundleRec layout", ["strict", "paper", *extra])
        rng = np.random.default_rng(plan.seed)
        if plan.task == "ranking":
            bundles = bundles_of(self.sessions)
            return hold_out_bundles(self.catalogue, bundles, self.tables["bundle_orders"], plan)
        if plan.task == "detection":
            return self._detection(plan, rng)
        if plan.protocol == "paper":
            sessions = [LabelledSession(b.items, (b,)) for b in bundles_of(self.sessions)]
            note = "Bundles are split 8:1:1, so a test bundle's sibling may be in training."
        else:
            sessions = [_without_noise(session) for session in self.sessions if session.bundles]
            note = "Sessions are split 8:1:1, with all their bundles."
        training, *held = eight_one_one(sessions, rng)
        valid, test = (self._bundle_exam(plan, bundles_of(part), rng) for part in held)
        shop = labelled_shop(self.catalogue, training)
        return Split(
            # These sessions have lost their other products, so they are no lesson in detection.
            shop=replace(shop, sessions=()),
            exam=valid if plan.validation else test,
            valid=valid,
            notes=[note],
            shipped=False,
        )

    def _bundle_exam(self, plan: Plan, bundles: list[Bundle], rng: np.random.Generator) -> Exam:
        if plan.task != "completion":
            return PhraseExam(plan.task, bundles, self.catalogue)
        pool = np.arange(len(self.catalogue), dtype=np.int32)
        units = []
        for bundle in bundles:
            items = self.catalogue.ids.numbers(bundle.items)
            if len(items) > 1:
                cases = hide_each(items, pool, bundle.intent if plan.protocol == "paper" else None)
                units.append([case.among_rivals(items, rng) for case in cases])
        return RankExam(units)

    def _detection(self, plan: Plan, rng: np.random.Generator) -> Split:
        known, sessions = self.catalogue, self.sessions
        ids = list(dict.fromkeys([*known.ids, *(i for s in sessions for i in s.items)]))
        blank = [""] * (len(ids) - len(known))
        labels = Catalogue.of(ids, titles=known.titles + blank, categories=known.categories + blank)
        parts = eight_one_one(sessions, rng)
        catalogue, notes = labels, ["Sessions are split 8:1:1."]
        if blank and plan.protocol == "strict":
            catalogue, parts, note = self._even_metadata(labels, parts)
            notes.append(note)
        elif blank:
            notes.append("Only bundled products have a title or a category, which gives them away.")
        valid, test = (
            DetectionExam([s.numbered(labels) for s in part], partial(judge_patterns, labels))
            for part in parts[1:]
        )
        return Split(
            shop=labelled_shop(catalogue, parts[0]),
            exam=valid if plan.validation else test,
            valid=valid,
            notes=notes,
            shipped=False,
        )

    def _even_metadata(
        self, labels: Catalogue, parts: list[list[LabelledSession]]
    ) -> tuple[Catalogue, list[list[LabelledSession]], str]:
        """Titles for all products or for none, so that having one says nothing."""
        own = self.folder.resolve()
        beside = own.parent.parent / "bundlerec_generation" / own.name
        if not is_generation(beside):
            note = f"No product has a title or category, as some lack them and {beside} is missing."
            return Catalogue.of(list(labels.ids)), parts, note
        titles = read_titles(beside)
        kept = [[s for s in part if all(item in titles for item in s.items)] for part in parts]
        trained = labels.ids.numbers({i: 0 for b in bundles_of(kept[0]) for i in b.items})
        catalogue = replace(labels, titles=[titles.get(item, "") for item in labels.ids])
        sources = [item for item in trained.tolist() if labels.categories[item]]
        note = (
            "Every product has its title from the generation set, and outside the training bundles "
            "the category of the nearest title in them. "
            f"{sum(map(len, parts)) - sum(map(len, kept))} sessions without titles are left out."
        )
        return _borrow_categories(catalogue, sources), kept, note


def _without_noise(session: LabelledSession) -> LabelledSession:
    items = dict.fromkeys(item for bundle in session.bundles for item in bundle.items)
    return LabelledSession(tuple(items), session.bundles)


def _borrow_categories(catalogue: Catalogue, sources: list[int]) -> Catalogue:
    """Give every product the category of the source whose title is nearest."""
    if not sources:
        return replace(catalogue, categories=[""] * len(catalogue))
    words = tfidf(term_matrix(map(words_of, catalogue.titles))[0])
    nearest = np.array(sources)[(words @ words[sources].T).toarray().argmax(1)]
    nearest[sources] = sources
    return replace(catalogue, categories=[catalogue.categories[item] for item in nearest])
