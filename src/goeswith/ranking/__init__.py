"""The ranking task."""

from goeswith.ranking.protocol import Ranker, Recommendation

__all__ = ["Ranker", "Recommendation"]
