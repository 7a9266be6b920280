"""The study's page and tables."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, cast

import numpy as np

from goeswith.annotation.statistics import table_2
from goeswith.bench.study.answers import Table, answer_all
from goeswith.bench.study.cells import Cell, Domain
from goeswith.bench.study.journal import Figure
from goeswith.bench.study.published import published_figures, published_statistics
from goeswith.data import bundle_id
from goeswith.evaluation import BundleRec, Plan
from goeswith.evaluation.ranks import HIT_METRICS
from goeswith.evaluation.sets import DetectionExam
from goeswith.paper import Apriori
from goeswith.signals import Signals
from goeswith.web.pages import environment
from goeswith.web.sheets import csv_text

SAMPLE = 200
# The last of each is the one that is charted.
SHOWN = {
    "detection": ("precision", "recall", "coverage", "coverage_literal", "exact_f1", "f1"),
    "completion": HIT_METRICS,
    "ranking": HIT_METRICS,
}


@dataclass(frozen=True)
class Row:
    cell: Cell
    figures: Mapping[str, Figure]
    published: Mapping[str, Figure]
    others: Mapping[str, Mapping[str, Figure]]  # the same method under the stricter protocols

    def differs(self, metric: str) -> bool:
        """Whether the figure is over two published SDs from the published one."""
        theirs = self.published.get(metric)
        if theirs is None or theirs.sd is None:
            return False
        return abs(self.figures[metric].mean - theirs.mean) > 2 * theirs.sd


def write_report(out: Path, table: Table, domains: Mapping[str, Domain]) -> Path:
    patterns, samples = {}, {}
    for name, domain in domains.items():
        patterns[name], samples[name] = _mined(name, domain)
    sample = [bundle for bundles in samples.values() for bundle in bundles]
    runs = [figures["seconds"].runs for figures in table.values() if figures]
    page = environment(__name__.rpartition(".")[0]).get_template("study.html")
    texts = {
        "results.csv": csv_text(
            [*Cell.__annotations__, "metric", "mean", "sd", "runs", "published", "published_sd"],
            _results(table),
        ),
        "patterns.csv": csv_text(
            ["domain", "pattern", "bundles", "support", "confidence"],
            (row for rows in patterns.values() for row in rows),
        ),
        "new_bundles.json": json.dumps({"format": 1, "bundles": sample}, indent=1),
        "report.html": page.render(
            domains=domains,
            statistics={
                name: (table_2(domain.folder), published_statistics(name))
                for name, domain in domains.items()
            },
            shown=SHOWN,
            rows=list(_rows(table)),
            answers=answer_all(table, {name: len(found) for name, found in samples.items()}),
            samples=samples,
            runs=runs,
            missing=len(table) - len(runs),
        ),
    }
    for name, text in texts.items():
        (out / name).write_bytes(text.encode())
    return out / "report.html"


def _rows(table: Table) -> Iterator[Row]:
    for cell, figures in table.items():
        if figures:
            stricter = (replace(cell, protocol=name) for name in ("strict", "no-overlap"))
            others = {other.protocol: table[other] for other in stricter if table.get(other)}
            yield Row(cell, figures, published_figures(cell), others)


def _results(table: Table) -> Iterator[list[object]]:
    for cell, figures in table.items():
        for metric, figure in figures.items():
            theirs = published_figures(cell).get(metric)
            sd = None if figure.sd is None else round(figure.sd, 5)
            ours = [*asdict(cell).values(), metric, round(figure.mean, 5), sd, figure.runs]
            yield [*ours, theirs and theirs.mean, theirs and theirs.sd]


def _mined(name: str, domain: Domain) -> tuple[list[list[object]], list[dict[str, Any]]]:
    """The first run's valid patterns, and a sample of its held-out predictions that miss."""
    split = BundleRec(domain.folder).split(Plan(task="detection", protocol="paper"))
    test, valid = cast(DetectionExam, split.exam), cast(DetectionExam, split.valid)
    apriori = Apriori().tune(Signals(split.shop), lambda method: valid(method).means())
    new, catalogue = apriori.new_bundles([*test.sessions, *valid.sessions]), split.shop.catalogue
    patterns: list[list[object]] = [
        [
            name,
            " + ".join(pattern),
            mined.count,
            round(mined.support, 5),
            round(mined.confidence, 5),
        ]
        for pattern, mined in apriori.valid.items()
    ]
    sample = [
        {
            "id": f"{name}-{bundle_id(catalogue.ids.texts(new[n]))}",
            "items": [
                {"id": f"{name}-{catalogue.ids[i]}", "title": catalogue.label(i)} for i in new[n]
            ],
        }
        for n in np.random.default_rng(0).permutation(len(new))[:SAMPLE]
    ]
    return patterns, sample
