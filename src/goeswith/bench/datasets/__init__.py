"""Fetching the public data sets from their publishers."""

from goeswith.bench.datasets.download import fetch
from goeswith.bench.datasets.known import Dataset, find_dataset, known_datasets

__all__ = ["Dataset", "fetch", "find_dataset", "known_datasets"]
