"""The one learner: LightGBM."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from goeswith.data import Floats, Mask
from goeswith.learning.settings import Boosting
from goeswith.learning.trees import LEAVES, Trees


class Group(NamedTuple):
    """The training examples of one cart or customer."""

    table: Floats  # features by examples
    targets: Floats | Mask
    offsets: Floats | float = 0  # the scores that the trees add to
    weight: float = 1


def boost(
    features: Sequence[str],
    groups: Iterable[Group],
    settings: Boosting,
    seed: int,
    listwise: bool = False,
    rising: Collection[str] = (),
) -> Trees:
    """Minimise log loss, or if `listwise` the softmax loss within each group.

    The score never falls as a feature in `rising` grows, however unlike these examples a shop is.
    """
    if not (groups := list(groups)):
        return Trees(features, [], [[0] * LEAVES])
    import lightgbm

    tables, wanted, offsets, weights = zip(*groups, strict=True)
    sizes = np.array(list(map(len, wanted)))
    starts, targets = sizes.cumsum() - sizes, np.concatenate(wanted, dtype=np.float32)
    weight = np.repeat(weights, sizes).astype(np.float32)
    hits = np.add.reduceat(targets, starts)

    def gradients(scores: Floats, _: Any) -> tuple[Floats, Floats]:
        odds = np.exp(scores.astype(np.float32).clip(-40, 40))
        if not listwise:
            chances = odds / (1 + odds)
            return weight * (chances - targets), weight * chances * (1 - chances)
        shares = odds / np.add.reduceat(odds, starts).repeat(sizes)
        expected = shares * hits.repeat(sizes)
        return weight * (expected - targets), weight * expected * (1 - shares)

    parameters = {
        "objective": gradients,
        "learning_rate": settings.rate,
        "lambda_l2": settings.l2,
        "feature_fraction": settings.feature_share,
        "extra_trees": settings.random_splits,
        "monotone_constraints": [int(name in rising) for name in features],
        "num_leaves": LEAVES,
        "max_bin": 31,
        "use_missing": False,
        "feature_pre_filter": False,
        "seed": seed,
        # One thread, so that sums round alike on any machine.
        "num_threads": 1,
        "deterministic": True,
        "force_col_wise": True,
        "verbosity": -1,
    }
    table = np.concatenate(tables, axis=1, dtype=np.float32).T
    start = np.concatenate([np.broadcast_to(o, n) for o, n in zip(offsets, sizes, strict=True)])
    data = lightgbm.Dataset(table, targets, init_score=start, feature_name=list(features))
    return Trees.of(lightgbm.train(parameters, data, settings.trees).dump_model())
