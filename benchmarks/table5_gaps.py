"""Why some ranking figures differ from the paper's Table 5: NDCG@10 on Food's validation part.

python benchmarks/table5_gaps.py FOOD_FOLDER PRETRAINING_FILE
"""

import sys
from pathlib import Path

import numpy as np

from goeswith import paper
from goeswith.evaluation import BundleRec, Plan
from goeswith.signals import Signals

folder, pairs = map(Path, sys.argv[1:])
split = BundleRec(folder).split(Plan(task="ranking", protocol="paper", validation=True))
signals, catalogue = Signals(split.shop), split.shop.catalogue


def ndcg(name: str, vectors: np.ndarray | None = None, stop: bool = True, **changes: int) -> str:
    start = None if vectors is None else paper.ItemVectors(catalogue.ids, vectors)
    method = paper.build("ranking", name, 0, folder.name, start, **changes)
    if stop and name != "itemknn":
        method.tune(signals, lambda fitted: split.exam(fitted).means())
    else:
        method.fit(signals)
    return f"{name} {split.exam(method).means()['ndcg@10']:.3f}"


trained = paper.pretrained(pairs).of(catalogue)
strongest = np.linalg.svd(trained, full_matrices=False).Vh[:2]
starts = {
    "Pre-trained vectors": trained,
    "Dealt to the wrong items": np.random.default_rng(0).permutation(trained),
    "Cut to their two strongest directions": trained @ strongest.T @ strongest,
}
for label, vectors in starts.items():
    print(label, *(ndcg(name, vectors) for name in ("itemknn", "bprmf", "gcn", "bgcn")), sep=" | ")
print("No pre-training, stopped on validation", ndcg("bprmf"), ndcg("bgcn"), sep=" | ")
unstopped = ndcg("bprmf", stop=False, epochs=60), ndcg("bgcn", stop=False, epochs=140)
print("No pre-training, stopped at 60 and 140 epochs", *unstopped, sep=" | ")
