"""BPRMF item vectors from a file of user-item pairs, kept on disk once they are made."""

from hashlib import blake2b
from pathlib import Path

import numpy as np
import polars as pl
from filelock import FileLock

from goeswith.data import (
    Bundle,
    BundleOrders,
    Catalogue,
    Customers,
    Floats,
    Indices,
    InputError,
    Orders,
    Query,
    Shop,
    Vocabulary,
    row_of,
)
from goeswith.evaluation.ranks import Case, RankExam
from goeswith.paper.methods import require_torch
from goeswith.paper.settings import Settings
from goeswith.paper.vectors import ItemVectors, pair_matrix
from goeswith.signals import Signals
from goeswith.text.cache import cache_folder

# The authors publish none for this step: these won on the held-out fifth of Food's pairs.
SETTINGS = Settings(
    learning_rate=0.001,
    regularisation=0.01,
    batch=8192,
    negatives=2,
    epochs=60,
    check_every=2,
    patience=5,
)
JUDGED_PAIRS = 3000


def pretrained(path: Path, settings: Settings = SETTINGS) -> ItemVectors:
    """The file is a CSV, gzipped or not, with a header and the columns user and item first."""
    if not path.is_file():
        raise InputError(f"There is no pre-training file {path}.")
    key = blake2b(path.read_bytes() + repr(settings).encode(), digest_size=12).hexdigest()
    cached = cache_folder() / f"pretrained-{key}.npz"
    cached.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(cached.with_suffix(".lock")):
        if not cached.is_file():
            ids, vectors = _train(path, settings)
            draft = cached.with_suffix(".draft.npz")
            np.savez(draft, ids=np.array(ids), vectors=vectors)
            draft.replace(cached)
    with np.load(cached) as stored:
        return ItemVectors(Vocabulary(stored["ids"].tolist()), stored["vectors"])


def _read(path: Path) -> tuple[Indices, Indices, list[str]]:
    try:
        table = pl.read_csv(path, infer_schema=False, glob=False)
        pairs = table.select(user=pl.nth(0), item=pl.nth(1)).drop_nulls()
    except pl.exceptions.PolarsError:
        pairs = pl.DataFrame()
    if len(pairs) < 5:
        raise InputError(f"{path.name} must be a CSV file of at least five user-item pairs.")
    numbers = pairs.unique(maintain_order=True).select(pl.all().rank("dense").cast(pl.Int32) - 1)
    ids = pairs["item"].unique().sort().to_list()
    return numbers["user"].to_numpy(), numbers["item"].to_numpy(), ids


def _train(path: Path, settings: Settings) -> tuple[list[str], Floats]:
    """Train on 80% of the pairs, and stop at the best NDCG@10 on the rest."""
    users, items, ids = _read(path)
    require_torch("Pre-training")
    from goeswith.paper.neural import NETWORKS, Learner

    rng = np.random.default_rng(0)
    training, held = np.split(rng.permutation(len(users)), [len(users) * 4 // 5])
    seen, pool = pair_matrix(users, items, (users.max() + 1, len(ids))), np.arange(len(ids))
    cases = (
        Case(Query(customer=int(users[n])), items[n : n + 1], pool, pool[:0]).among_rivals(
            row_of(seen, users[n]), rng
        )
        for n in held[np.isin(users[held], users[training])][:JUDGED_PAIRS]
    )
    exam = RankExam([[case] for case in cases], ["ndcg@10"])
    # Ranking's BPRMF, on a shop in which each item is a bundle of its own.
    shop = Shop(
        catalogue=Catalogue.of(ids),
        orders=Orders.of((), len(ids)),
        customers=Customers.from_ids(map(str, range(seen.shape[0]))),
        bundles=[Bundle(item, (item,)) for item in ids],
        bundle_orders=BundleOrders(users[training], items[training]),
    )
    learner = Learner(NETWORKS["ranking", "bprmf"], settings)
    learner.tune(Signals(shop), (lambda fitted: exam(fitted).means()) if len(exam) else None)
    return ids, learner.network.bundles.detach().cpu().numpy()
