"""Splits, candidates and metrics, written once for every method."""

from goeswith.evaluation.bundlerec import BundleRec
from goeswith.evaluation.generation import Generation
from goeswith.evaluation.own_orders import OwnOrders
from goeswith.evaluation.phrases import rouge1
from goeswith.evaluation.scores import Scores
from goeswith.evaluation.split import TASKS, Exam, Plan, Split, Tunable, Validate
from goeswith.evaluation.youshu import Youshu

__all__ = [
    "TASKS",
    "BundleRec",
    "Exam",
    "Generation",
    "OwnOrders",
    "Plan",
    "Scores",
    "Split",
    "Tunable",
    "Validate",
    "Youshu",
    "rouge1",
]
