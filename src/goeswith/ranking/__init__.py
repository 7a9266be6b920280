"""The ranking task."""

from goeswith.ranking.protocol import Ranker, Recommendation
from goeswith.ranking.ranker import BlendedRanker
from goeswith.ranking.recommender import Recommender

__all__ = ["BlendedRanker", "Ranker", "Recommendation", "Recommender"]
