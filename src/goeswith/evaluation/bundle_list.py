"""Judging a list of bundles on orders that came after it was made."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from goeswith.data import Indices, Orders
from goeswith.signals import OrderSignals
from goeswith.signals.chance import holds

JUDGED_SIZES = (2, 50)


@dataclass(frozen=True)
class ListScores:
    reach: float  # the share of judged orders that hold some whole bundle
    hold: float  # the share of bundles that are still bought together beyond chance
    products: int
    mean_size: float


def judge_list(bundles: Sequence[Indices], later: Orders) -> ListScores:
    if not bundles:
        return ListScores(0, 0, 0, 0)
    smallest, largest = JUDGED_SIZES
    rows = np.flatnonzero((later.sizes >= smallest) & (later.sizes <= largest))
    judged = OrderSignals(later.take(rows))
    whole = [judged.holding(items) for items in bundles]
    held = [holds(len(w), judged.counts[b], len(rows)) for w, b in zip(whole, bundles, strict=True)]
    return ListScores(
        reach=len(np.unique(np.concatenate(whole))) / max(len(rows), 1),
        hold=float(np.mean(held)),
        products=len(np.unique(np.concatenate(bundles))),
        mean_size=float(np.mean([len(items) for items in bundles])),
    )
