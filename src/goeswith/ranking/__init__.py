"""The ranking task."""

from goeswith.ranking.blended import BlendedRanker
from goeswith.ranking.protocol import Ranker, Recommendation

__all__ = ["BlendedRanker", "Ranker", "Recommendation"]
