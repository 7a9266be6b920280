"""Scoring any method on any task, and the study that rebuilds the paper's tables."""

from goeswith.bench.methods import method_names
from goeswith.bench.result import Figures, Result
from goeswith.bench.runner import run

__all__ = ["Figures", "Result", "method_names", "run"]
