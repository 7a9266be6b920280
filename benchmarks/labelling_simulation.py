"""A simulation: how well a study recovers known bundles from careful, sloppy and random workers.

Nobody labels anything here. Simulated workers answer from BundleRec's crowd labels, with the
mistakes and times of `HABITS`, which are assumptions. The study, its pool, its filter and its
aggregation are the real ones, on a simulated clock.

    python benchmarks/labelling_simulation.py data/bundlerec
"""

import argparse
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, count
from pathlib import Path
from random import Random
from statistics import fmean, harmonic_mean, stdev
from tempfile import TemporaryDirectory

import numpy as np

from goeswith.annotation.aggregation import aggregate
from goeswith.annotation.creation import Sample, create_study
from goeswith.annotation.labels import Answer, Label, item_sets
from goeswith.annotation.quality import Verdict
from goeswith.annotation.settings import Settings
from goeswith.annotation.study import Study
from goeswith.annotation.tasks import Pool, new_ticket
from goeswith.annotation.verdicts import label_honeypot, task_answers
from goeswith.data import Shop
from goeswith.evaluation import BundleRec, Plan
from goeswith.ingest.bundlerec import is_bundlerec
from goeswith.signals import Signals
from goeswith.text import Encoder, open_encoder
from goeswith.text.tfidf import unit_rows

REWORDED = 0.5  # how often a worker words an intent as the crowd worded the most alike bundle
TIME_SPREAD = 0.6  # the SD of the logarithm of a task's time


@dataclass(frozen=True)
class Habit:
    share: float  # of the workers
    finds: float  # the chance of seeing each true bundle
    slips: float  # the chance of dropping one of its products, and of adding a wrong one
    invents: float  # the chance of adding a random bundle to a session
    seconds: float  # the median time for a task


HABITS = {
    "careful": Habit(0.5, finds=0.95, slips=0.04, invents=0.02, seconds=300),
    "sloppy": Habit(0.3, finds=0.7, slips=0.25, invents=0.2, seconds=180),
    "random": Habit(0.2, finds=0, slips=0, invents=0.8, seconds=70),
}


class SimulatedCrowd:
    """Workers who know a shop's labelled sessions, and the clock that they work by."""

    def __init__(self, shop: Shop, encoder: Encoder, seed: int) -> None:
        self.now = 0.0
        self._random = Random(seed)
        labels = [Label(bundle.items, bundle.intent) for bundle in shop.bundles]
        self.truth = {
            frozenset(shop.catalogue.ids.texts(session.items)): [labels[n] for n in session.bundles]
            for session in shop.sessions
        }
        vectors = unit_rows(shop.bundle_items @ Signals(shop, encoder).titles.vectors)
        nearest = (vectors @ vectors.T - 2 * np.eye(len(labels))).argmax(axis=1)
        self._reworded = {x: labels[n].intent for x, n in zip(labels, nearest, strict=True)}
        self._intents = [label.intent for label in labels]

    def work(self, study: Study) -> None:
        """New workers take one task each, until the pool is empty."""
        pool = Pool(study, clock=lambda: self.now, random=self._random)
        for number in count():
            [kind] = self._random.choices(list(HABITS), [h.share for h in HABITS.values()])
            task = pool.start(new_ticket(), f"simulated {kind} {number}", {})
            if task is None:
                return
            pace = HABITS[kind].seconds * self._random.lognormvariate(0, TIME_SPREAD) / 5
            for position, question in enumerate(task.questions):
                self.now += pace
                pool.answer(task, position, self._answer(question.items, HABITS[kind]))

    def _answer(self, items: Sequence[str], habit: Habit) -> Answer:
        random, answer = self._random, []
        for label in self.truth[frozenset(items)]:
            members, others = list(label.items), [i for i in items if i not in label.items]
            if random.random() < habit.slips:
                members.remove(random.choice(members))
            if others and random.random() < habit.slips:
                members.append(random.choice(others))
            intent = self._reworded[label] if random.random() < REWORDED else label.intent
            if len(members) > 1 and random.random() < habit.finds:
                answer.append(Label(tuple(members), intent))
        if random.random() < habit.invents:
            members = random.sample(items, random.randint(2, len(items)))
            answer.append(Label(tuple(members), random.choice(self._intents)))
        return answer


def f1(found: Mapping[int, Answer], truth: Mapping[int, Answer]) -> float:
    """A hit is an exact set; precision and recall are means over sessions that have a bundle."""
    sets = [(item_sets(found[s]), item_sets(truth[s])) for s in found if truth[s]]
    precision = fmean(len(given & true) / max(len(given), 1) for given, true in sets)
    recall = fmean(len(given & true) / len(true) for given, true in sets)
    return harmonic_mean([precision, recall])


def training_sessions(domain: Path) -> Shop:
    """About half of those that have a bundle have two that share a product."""
    return BundleRec(domain).split(Plan(task="detection", protocol="paper")).shop


def has_overlap(answer: Answer) -> bool:
    return any(first & second for first, second in combinations(item_sets(answer), 2))


def simulate(shop: Shop, encoder: Encoder, folder: Path, seed: int) -> dict[str, float]:
    """Run a first batch in `folder`, and score each way of using its answers."""
    crowd = SimulatedCrowd(shop, encoder, seed)
    create_study(folder, shop, Sample(), Settings(seed=seed))
    with Study(folder) as study:
        truth = {s.id: crowd.truth[frozenset(s.items)] for s in study.sessions()}
        for honeypot in study.sessions("honeypot"):
            label_honeypot(study, honeypot.id, truth[honeypot.id])
        crowd.work(study)
        accepted = study.answers()
        given = {session: [] for session in accepted}
        for task, worker, verdict in study.run("SELECT id, worker, verdict FROM tasks ORDER BY id"):
            for session, answer in task_answers(study, task):
                if not session.honeypot:
                    given[session.id].append((answer, worker, verdict == Verdict.ACCEPTED))
    first_three = {s: [answer for answer, *_ in said[:3]] for s, said in given.items()}
    survivors = {s: [answer for answer, _, kept in said[:3] if kept] for s, said in given.items()}
    careful = {s: answer for s, said in given.items() for answer, by, _ in said if "careful" in by}
    merged = aggregate(accepted, encoder)
    overlapping = {s: found for s, found in merged.items() if has_overlap(truth[s])}
    return {
        "single worker": f1({s: answers[0] for s, answers in first_three.items()}, truth),
        "unfiltered aggregation": f1(aggregate(first_three, encoder), truth),
        "filter and aggregation": f1(merged, truth),
        "the same, where true bundles overlap": f1(overlapping, truth),
        "the same, with no session offered again": f1(aggregate(survivors, encoder), truth),
        "single careful worker": f1(careful, truth),
        "faultless workers": f1(aggregate({s: [truth[s]] * 3 for s in given}, encoder), truth),
        "answers gathered per session": fmean(map(len, given.values())),
    }


def main(data: Path, runs: int) -> None:
    print(f"Simulated workers; F1 of exact bundles, mean ± SD of {runs} runs")
    for domain in sorted(filter(is_bundlerec, data.iterdir())):
        shop = training_sessions(domain)
        with TemporaryDirectory() as scratch:
            results = [
                simulate(shop, open_encoder(), Path(scratch, str(seed)), seed)
                for seed in range(runs)
            ]
        print(domain.name)
        for name in results[0]:
            values = [result[name] for result in results]
            print(f"  {name:<42}{fmean(values):.3f} ± {stdev(values):.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path, help="the folder of the three BundleRec domains")
    parser.add_argument("--runs", type=int, default=5, choices=range(2, 101), metavar="N")
    main(**vars(parser.parse_args()))
