"""Merging several workers' answers to a session by the three cases of Sun et al."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import combinations
from typing import TypeVar

import numpy as np

from goeswith.annotation.labels import Answer, Label
from goeswith.data import Floats, InputError
from goeswith.text import Encoder
from goeswith.text.encoders import LEXICAL

Key = TypeVar("Key")

# Cosine distances, chosen by benchmarks/labelling_threshold.py.
SENTENCE_THRESHOLD = 0.55
LEXICAL_THRESHOLD = 0.8


def aggregate(
    sessions: Mapping[Key, Sequence[Answer]], encoder: Encoder, threshold: float | None = None
) -> dict[Key, list[Label]]:
    """Each session's bundles. Intents are similar if they cluster within `threshold`."""
    if threshold is None:
        threshold = LEXICAL_THRESHOLD if encoder.name == LEXICAL else SENTENCE_THRESHOLD
    if not 0 <= threshold <= 2:
        raise InputError("The clustering threshold is a cosine distance, from 0 to 2.")
    labels = {key: [x for answer in answers for x in answer] for key, answers in sessions.items()}
    intents = _Intents((x.intent for group in labels.values() for x in group), encoder)
    return {key: _merge(group, intents, threshold) for key, group in labels.items()}


def majority(answers: Sequence[Answer]) -> bool:
    """Whether most of those who judged a bundle found it sensible."""
    return 2 * sum(map(bool, answers)) > len(answers)


class _Intents:
    """Intent vectors, all encoded in one call, and only if some wording differs."""

    def __init__(self, texts: Iterable[str], encoder: Encoder) -> None:
        self._rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        self._encoder = encoder

    @cached_property
    def _vectors(self) -> Floats:
        return self._encoder.encode(list(self._rows))

    def distances(self, labels: Sequence[Label]) -> Floats:
        rows = np.array([self._rows[label.intent] for label in labels])
        differ = rows[:, None] != rows
        if not differ.any():
            return np.zeros(differ.shape)
        vectors = self._vectors[rows].astype(np.float64)
        return np.clip(1 - vectors @ vectors.T, 0, 2) * differ

    def central(self, labels: Sequence[Label], items: frozenset[str]) -> str:
        """The intent nearest the centroid. Any two tie: prefer one written for these products."""
        worded = [label for label in labels if label.intent]
        if not worded:
            return ""
        # Among unit vectors, the nearest to the centroid has the least distance to all the rest.
        spread = self.distances(worded).sum(axis=1).round(6)
        return min(
            (far, frozenset(label.items) != items, len(label.intent), label.intent)
            for far, label in zip(spread, worded, strict=True)
        )[-1]


def _merge(labels: list[Label], intents: _Intents, threshold: float) -> list[Label]:
    same_items: dict[frozenset[str], list[Label]] = {}
    for label in labels:
        same_items.setdefault(frozenset(label.items), []).append(label)

    merged: dict[frozenset[str], list[Label]] = {}
    for touching in _overlapping(sorted(same_items, key=sorted)):
        clusters = _clusters([same_items[items] for items in touching], intents, threshold)
        cluster_of = dict(zip(touching, clusters, strict=True))
        for cluster in set(clusters):
            similar = [items for items in touching if cluster_of[items] == cluster]
            for group in _overlapping(similar):
                votes = (label for items in group for label in same_items[items])
                merged.setdefault(_kept_items(group), []).extend(votes)

    place = {item: n for n, item in enumerate(dict.fromkeys(i for x in labels for i in x.items))}
    bundles = [
        Label(tuple(sorted(items, key=place.__getitem__)), intents.central(votes, items))
        for items, votes in merged.items()
        if len(items) >= 2
    ]
    return sorted(bundles, key=lambda label: [place[item] for item in label.items])


def _kept_items(group: list[frozenset[str]]) -> frozenset[str]:
    """The bundle that contains the others, or else the products that they all share."""
    everything = frozenset().union(*group)
    return everything if everything in group else everything.intersection(*group)


def _clusters(groups: list[list[Label]], intents: _Intents, threshold: float) -> list[int]:
    """Average-linkage clusters of intents, starting from the groups that name the same products."""
    if len(groups) == 1:
        return [0]
    from scipy.cluster.hierarchy import fcluster, linkage

    distances = intents.distances([label for group in groups for label in group])
    rows = np.split(np.arange(len(distances)), np.cumsum([len(group) for group in groups[:-1]]))
    between = [distances[np.ix_(first, second)].mean() for first, second in combinations(rows, 2)]
    return fcluster(linkage(between, "average"), threshold, "distance").tolist()


def _overlapping(sets: Iterable[frozenset[str]]) -> list[list[frozenset[str]]]:
    """Groups of sets that share products, directly or through one another."""
    groups: list[list[frozenset[str]]] = []
    for items in sets:
        joined = [group for group in groups if any(items & other for other in group)]
        groups = [group for group in groups if group not in joined]
        groups.append([*(other for group in joined for other in group), items])
    return groups
