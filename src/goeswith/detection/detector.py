"""The default detector."""

from typing import Self

import numpy as np

from goeswith.data import Indices, State
from goeswith.detection.protocol import Detected
from goeswith.signals import Signals


class BundleDetector:
    """Groups products whose titles are alike, or that were labelled as one bundle."""

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def fit(self, signals: Signals) -> Self:
        self._signals = signals
        return self

    def state(self) -> State:
        return {}

    def restore(self, signals: Signals, state: State) -> Self:
        return self.fit(signals)

    def detect(self, items: Indices) -> list[Detected]:
        from scipy.sparse.csgraph import connected_components

        items = np.sort(items)
        vectors = self._signals.titles.vectors[items]
        labelled = self._signals.shop.bundle_items[:, items].toarray()
        alike = np.clip(vectors @ vectors.T + labelled.T @ labelled, 0, 1)
        count, groups = connected_components(alike > 0.45)
        members = (np.flatnonzero(groups == group) for group in range(count))
        found = [
            Detected(tuple(items[rows].tolist()), float(alike[np.ix_(rows, rows)].min()))
            for rows in members
            if len(rows) > 1
        ]
        return sorted(found, key=lambda bundle: -bundle.confidence)
