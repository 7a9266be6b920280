"""Boosted trees, evaluated without LightGBM, whose import can take longer than a whole command."""

from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np

from goeswith.data import Floats, State
from goeswith.workers import in_runs

LEAVES = 16  # of one tree: a bit each
_ROWS_AT_ONCE, _FEATURES_AT_ONCE = 128, 8  # so that their masks stay in the processor's cache


class Trees:
    """QuickScorer (Lucchese et al., 2015).

    A split that sends a row right rules out the leaves on its left. The row ends in the first leaf
    that no split rules out, so a tree is one AND of bit masks, looked up by each feature's bin.
    """

    def __init__(self, features: Sequence[str], splits: Any, leaves: Any) -> None:
        """A split is its tree, feature, threshold and the bits of the leaves on its left."""
        self.features = list(features)
        self._state = {"features": self.features, "splits": splits, "leaves": leaves}
        splits = np.asarray(splits, float).reshape(-1, 4)
        thresholds = splits[:, 2].astype(np.float32)
        self._leaves = np.asarray(leaves, np.float32).reshape(-1, LEAVES)
        tree, feature, left = splits[:, [0, 1, 3]].astype(int).T
        self._used, feature = np.unique(feature, return_inverse=True)
        cuts = [np.unique(thresholds[feature == at]) for at in range(len(self._used))]
        bins = max(map(len, cuts), default=0) + 1
        self._cuts = np.full((bins - 1, len(cuts), 1), np.inf, np.float32)
        for at, values in enumerate(cuts):
            self._cuts[: len(values), at, 0] = values
        first_right = (self._cuts[:, feature, 0] <= thresholds).sum(axis=0)
        masks = np.full((len(cuts), bins, len(self._leaves)), 2**LEAVES - 1, np.uint16)
        np.bitwise_and.at(masks, (feature, first_right, tree), (~left).astype(np.uint16))
        self._masks = np.bitwise_and.accumulate(masks, axis=1).reshape(-1, len(self._leaves))
        self._first_bin = np.arange(len(cuts))[:, None] * bins
        self._before_first_leaf = np.arange(len(self._leaves)) * LEAVES - 1

    @classmethod
    def of(cls, model: dict[str, Any]) -> Self:
        """From LightGBM's `dump_model()`."""
        splits: list[tuple[float, ...]] = []

        def walk(tree: int, node: dict[str, Any], first: int) -> Iterator[float]:
            if "leaf_value" in node:
                yield round(node["leaf_value"], 4)
                return
            left = list(walk(tree, node["left_child"], first))
            bits = 2 ** len(left) - 1 << first
            splits.append((tree, node["split_feature"], _float32_below(node["threshold"]), bits))
            yield from (*left, *walk(tree, node["right_child"], first + len(left)))

        trees = [list(walk(n, t["tree_structure"], 0)) for n, t in enumerate(model["tree_info"])]
        leaves = [tree + [0] * (LEAVES - len(tree)) for tree in trees or [[]]]
        return cls(model["feature_names"], splits, leaves)

    def state(self) -> State:
        return self._state

    def __call__(self, table: Floats) -> Floats:
        """The raw score of each column of a float32 table, which has a row for each feature."""
        scores = np.empty(table.shape[1], np.float32)
        for start in range(0, len(scores), _ROWS_AT_ONCE):
            part = slice(start, start + _ROWS_AT_ONCE)
            bins = (table[self._used, part] > self._cuts).view(np.uint8).sum(0, dtype=np.uint8)
            left = np.full((bins.shape[1], len(self._leaves)), 2**LEAVES - 1, np.uint16)
            for some in in_runs(bins + self._first_bin, _FEATURES_AT_ONCE):
                left &= np.bitwise_and.reduce(self._masks.take(some, axis=0))
            leaves = np.bitwise_count(left ^ (left - 1)) + self._before_first_leaf
            scores[part] = self._leaves.take(leaves).sum(axis=1)
        return scores


def _float32_below(threshold: float) -> float:
    """The threshold that parts float32 values exactly as this one does."""
    near = np.float32(threshold)
    return float(str(np.nextafter(near, -np.inf) if float(near) > threshold else near))
