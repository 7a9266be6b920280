"""BundleRec's ranking figures for a ranker that cannot tell which bundles have sold.

python -m benchmarks.ranking_by_contents BUNDLEREC_FOLDER

There, the hidden bundle is always unsold and most of its rivals are not, which a learner can use.
"""

import sys
from typing import Self

from goeswith import bench
from goeswith.data import Floats, Indices, Query
from goeswith.learning import SETTINGS
from goeswith.ranking import BlendedRanker
from goeswith.signals import Signals


class ByContents(BlendedRanker):
    """The linear score, on shared products and like titles alone."""

    def __init__(self, seed: int) -> None:
        weights = {name: SETTINGS.ranking_weights[name] for name in ("share", "titles")}
        super().__init__(seed, SETTINGS._replace(ranking_weights=weights))

    def fit(self, signals: Signals) -> Self:
        return self.restore(signals, {"trees": None})

    def score(self, query: Query, candidates: Indices) -> Floats:
        known = query.customer is not None and self.features.has_history[query.customer]
        return super().score(query, candidates) if known else candidates * 0.0


if __name__ == "__main__":
    for protocol in ("strict", "no-overlap"):
        result = bench.run("ranking", sys.argv[1], ByContents, protocol=protocol, runs=10)
        print(protocol, result.metrics["ndcg@10"], result.intervals["ndcg@10"])
