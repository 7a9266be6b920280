"""Why GCN and AttList can fail without pre-training: NDCG@10 on validation, by how they start.

python benchmarks/ranking_starts.py BUNDLEREC_FOLDER
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from torch import nn

from goeswith.evaluation import BundleRec, Plan
from goeswith.evaluation.ranks import RankExam
from goeswith.paper.neural import Learner
from goeswith.paper.neural.attlist import AttList
from goeswith.paper.neural.gcn import Gcn
from goeswith.paper.neural.network import Material, Network
from goeswith.paper.settings import settings_for
from goeswith.paper.vectors import user_bundles
from goeswith.signals import Signals


class GcnWithDefaultLayers(Gcn):
    def __init__(self, material: Material) -> None:
        super().__init__(material)
        self.layers = self.weights()


class AttListWithShortVectors(AttList):
    def __init__(self, material: Material) -> None:
        super().__init__(material)
        nn.init.xavier_normal_(self.items)


def compare(name: str, domain: str, epochs: int, *kinds: type[Network], **changes: float) -> None:
    plan = Plan(task="ranking", protocol="paper", validation=True)
    split, rng = BundleRec(Path(sys.argv[1], domain)).split(plan), np.random.default_rng(0)
    # Among rivals that nobody bought in training either, being unbought gives nothing away.
    unbought = np.flatnonzero(user_bundles(split.shop).sum(axis=0) == 0)
    cases = (replace(case, pool=unbought) for [case] in split.exam.units)
    among_unbought = RankExam([[case.among_rivals(case.targets, rng)] for case in cases])
    settings = replace(settings_for("ranking", name, domain), epochs=epochs, **changes)
    for kind in kinds:
        method = Learner(kind, settings).fit(Signals(split.shop))
        usual, fair = (exam(method).means()["ndcg@10"] for exam in (split.exam, among_unbought))
        print(f"{kind.__name__} on {domain} {changes or ''}: {usual:.3f}, unbought {fair:.3f}")


compare("gcn", "clothing", 50, GcnWithDefaultLayers, Gcn)
compare("gcn", "clothing", 50, GcnWithDefaultLayers, Gcn, learning_rate=0.01)
compare("attlist", "food", 15, AttListWithShortVectors, AttList)
