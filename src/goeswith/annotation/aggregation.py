"""Merging several workers' answers to a session by the three cases of Sun et al.

Two rules come before those: a set that most workers gave is kept as it is, and one worker's own
bundles are never merged with each other.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import TypeAlias, TypeVar

import numpy as np

from goeswith.annotation.labels import Answer, Label, jaccard
from goeswith.data import Floats, InputError
from goeswith.text import Encoder
from goeswith.text.encoders import LEXICAL

Key = TypeVar("Key")
Items: TypeAlias = frozenset[str]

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
    texts = (x.intent for answers in sessions.values() for answer in answers for x in answer)
    intents = _Intents(texts, encoder)
    return {key: _merge(answers, intents, threshold) for key, answers in sessions.items()}


def majority(answers: Sequence[Answer]) -> bool:
    """Whether most workers found a bundle or, when judging one, found it sensible."""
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

    def central(self, labels: Sequence[Label], items: Items) -> str:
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


@dataclass(frozen=True, eq=False)
class _Group:
    """Different workers' versions of one bundle."""

    versions: dict[int, Items]  # by worker
    kept: Items

    def joined(self, other: "_Group") -> "_Group":
        versions = self.versions | other.versions
        kept = _kept_items(list(versions.values()))
        if len(kept) < 2 and len(self.versions) != len(other.versions):
            # A stray version does not erase what more workers have in common.
            kept = max(self, other, key=lambda group: len(group.versions)).kept
        return _Group(versions, kept)


def _merge(answers: Sequence[Answer], intents: _Intents, threshold: float) -> list[Label]:
    same_items: dict[Items, dict[int, Label]] = {}
    for worker, answer in enumerate(answers):
        for label in answer:
            same_items.setdefault(frozenset(label.items), {}).setdefault(worker, label)

    merged: dict[Items, list[Label]] = {}
    for touching in _overlapping(sorted(same_items, key=sorted)):
        clusters = _clusters([[*same_items[x].values()] for x in touching], intents, threshold)
        for cluster in set(clusters):
            similar = (x for x, own in zip(touching, clusters, strict=True) if own == cluster)
            for group in _grouped({items: same_items[items] for items in similar}):
                votes = (same_items[items][worker] for worker, items in group.versions.items())
                merged.setdefault(group.kept, []).extend(votes)

    labels = [label for answer in answers for label in answer]
    place = {item: n for n, item in enumerate(dict.fromkeys(i for x in labels for i in x.items))}
    bundles = [
        Label(tuple(sorted(items, key=place.__getitem__)), intents.central(votes, items))
        for items, votes in merged.items()
        if len(items) >= 2
    ]
    return sorted(bundles, key=lambda label: [place[item] for item in label.items])


def _grouped(workers: Mapping[Items, Iterable[int]]) -> list[_Group]:
    """Join overlapping sets, the most alike first, unless that would join two of one worker's."""
    group_of = {items: _Group(dict.fromkeys(by, items), items) for items, by in workers.items()}
    pairs = [(a, b) for a, b in combinations(sorted(workers, key=sorted), 2) if a & b]
    for first, second in sorted(pairs, key=lambda pair: -jaccard(*pair)):
        if group_of[first].versions.keys().isdisjoint(group_of[second].versions.keys()):
            joined = group_of[first].joined(group_of[second])
            group_of.update(dict.fromkeys(joined.versions.values(), joined))
    return list(dict.fromkeys(group_of.values()))


def _kept_items(versions: list[Items]) -> Items:
    """The version that most gave, or the one that contains the others, or what they all share."""
    [(commonest, count)] = Counter(versions).most_common(1)
    if 2 * count > len(versions):
        return commonest
    everything = frozenset().union(*versions)
    return everything if everything in versions else everything.intersection(*versions)


def _clusters(groups: list[list[Label]], intents: _Intents, threshold: float) -> list[int]:
    """Average-linkage clusters of intents, starting from the groups that name the same products."""
    if len(groups) == 1:
        return [0]
    from scipy.cluster.hierarchy import fcluster, linkage

    distances = intents.distances([label for group in groups for label in group])
    rows = np.split(np.arange(len(distances)), np.cumsum([len(group) for group in groups[:-1]]))
    between = [distances[np.ix_(first, second)].mean() for first, second in combinations(rows, 2)]
    return fcluster(linkage(between, "average"), threshold, "distance").tolist()


def _overlapping(sets: Iterable[Items]) -> list[list[Items]]:
    """Groups of sets that share products, directly or through one another."""
    groups: list[list[Items]] = []
    for items in sets:
        joined = [group for group in groups if any(items & other for other in group)]
        groups = [group for group in groups if group not in joined]
        groups.append([*(other for group in joined for other in group), items])
    return groups
