"""BundleRec's ranking figures for a ranker that cannot tell which bundles have sold.

python -m benchmarks.ranking_by_contents BUNDLEREC_FOLDER

There, the hidden bundle is always unsold and most of its rivals are not, which a learner can use.
"""

import sys
from typing import Self

from goeswith import bench
from goeswith.data import Floats, Indices, Query
from goeswith.ranking import BlendedRanker
from goeswith.ranking.blended import shipped_weights
from goeswith.signals import Signals


class ByContents:
    """The shipped weights, on shared products and like titles alone."""

    def __init__(self, seed: int) -> None:
        self._ranker = BlendedRanker(seed)

    def fit(self, signals: Signals) -> Self:
        self._ranker.restore(signals, {"network": None})
        return self

    def score(self, query: Query, candidates: Indices) -> Floats:
        clues = self._ranker.clues(query)
        if "share" not in clues:
            return candidates * 0.0
        blend = sum(shipped_weights()[name] * clues[name] for name in ("share", "titles"))
        return blend[0, candidates]


if __name__ == "__main__":
    for protocol in ("strict", "no-overlap"):
        result = bench.run("ranking", sys.argv[1], ByContents, protocol=protocol, runs=10)
        print(protocol, result.metrics["ndcg@10"], result.intervals["ndcg@10"])
