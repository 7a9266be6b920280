"""Scores of one test, kept for each independent unit so that they can be resampled."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from goeswith.data import Floats

DRAWS = 1000


@dataclass(frozen=True)
class Scores:
    """A row for each unit (a session, bundle, order or customer) and a column for each metric."""

    names: tuple[str, ...]
    sums: Floats
    counts: Floats

    @classmethod
    def of(cls, units: Iterable[Mapping[str, Iterable[float]]]) -> "Scores":
        """From each unit's values of each metric. A metric is the mean of all its values."""
        rows = [{name: list(values) for name, values in unit.items()} for unit in units]
        names = tuple(dict.fromkeys(name for row in rows for name in row))
        sums = np.array([[sum(row.get(name, ())) for name in names] for row in rows], float)
        counts = np.array([[len(row.get(name, ())) for name in names] for row in rows], float)
        return cls(names, sums, counts)

    def __len__(self) -> int:
        return len(self.sums)

    def means(self) -> dict[str, float]:
        means = self._weighted(np.ones((1, len(self))))
        return {name: float(values[0]) for name, values in means.items()}

    def resampled(self, rng: np.random.Generator) -> dict[str, Floats]:
        """Each metric on `DRAWS` bootstrap samples of the units."""
        shares = np.full(len(self), 1 / len(self))
        return self._weighted(rng.multinomial(len(self), shares, DRAWS).astype(float))

    def _weighted(self, weights: Floats) -> dict[str, Floats]:
        means = weights @ self.sums / np.maximum(weights @ self.counts, 1)
        metrics = dict(zip(self.names, means.T, strict=True))
        for prefix in [n.removesuffix("precision") for n in self.names if n.endswith("precision")]:
            precision, recall = metrics[f"{prefix}precision"], metrics[f"{prefix}recall"]
            metrics[f"{prefix}f1"] = 2 * precision * recall / np.maximum(precision + recall, 1e-12)
        return metrics
