"""What each of the VAEs' settings is worth: NDCG@10 on Food's validation part, pre-trained.

python benchmarks/vae_settings.py FOOD_FOLDER PRETRAINING_FILE
"""

import sys
from pathlib import Path

from goeswith import paper
from goeswith.evaluation import BundleRec, Plan
from goeswith.signals import Signals

UNDONE = {
    "Ours": {},
    "With the authors' L1 penalty": {"l1": 1e-3},
    "With fixed item vectors": {"train_vectors": False},
    "With the whole bundle as input": {"item_dropout": None},
    "With no weight decay": {"weight_decay": 0},
}

folder, pairs = map(Path, sys.argv[1:])
split = BundleRec(folder).split(Plan(task="completion", protocol="paper", validation=True))
signals, vectors = Signals(split.shop), paper.pretrained(pairs)


def ndcg(name: str, **changes: float | None) -> str:
    method = paper.build("completion", name, 0, folder.name, vectors, **changes)
    method.tune(signals, lambda fitted: split.exam(fitted).means())
    return f"{name} {split.exam(method).means()['ndcg@10']:.3f}"


print("The authors'", *(ndcg(name + paper.AUTHORS) for name in paper.VAES), sep=" | ")
for label, changes in UNDONE.items():
    print(label, *(ndcg(name, **changes) for name in paper.VAES), sep=" | ")
print("Baseline", ndcg("bprmf"), sep=" | ")
