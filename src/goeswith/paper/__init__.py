"""The methods of Sun et al. (SIGIR 2022), on the same protocols as goeswith's own."""

from goeswith.paper.apriori import Apriori
from goeswith.paper.methods import AUTHORS, METHODS, TITLES, VAES, build, needs_torch, require_torch
from goeswith.paper.pretraining import pretrained
from goeswith.paper.vectors import ItemVectors

__all__ = [
    "AUTHORS",
    "METHODS",
    "TITLES",
    "VAES",
    "Apriori",
    "ItemVectors",
    "build",
    "needs_torch",
    "pretrained",
    "require_torch",
]
