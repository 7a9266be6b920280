"""Each product's likeliest partners, with the evidence on each pair."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
from scipy import sparse

from goeswith.completion.company import Company
from goeswith.completion.resemblance import Resemblance
from goeswith.completion.traits import Traits
from goeswith.completion.variants import Variants
from goeswith.data import Floats, Indices, Mask, Sparse
from goeswith.signals import Signals

T = TypeVar("T")
R = TypeVar("R")

_MEASURES = ("rough", *Resemblance.COSINES)
_COUNTS = ("lasting", "small", "orders", "bundles")
_ROWS_PER_BLOCK = 128
_PARTNERS = 96
_OUTSIDERS = 16  # how many partners each kind of tie may bring from outside the neighbourhood
_CROWD_SIZES = (1, 8, 32)
_NEIGHBOURS = 24
# The last features, which may count either way: all that describes a row's own product, and the
# partner's sureness, newness and crowds.
FEATURES, CONTEXT = 51, 21
# Budgets that keep time and memory in step with a large catalogue's size.
_MOST_PAIRS = 8_000_000
_MOST_COMPARISONS = 300_000_000
_SMALLEST_NEIGHBOURHOOD = 2048
_MOST_THREADS = 4  # each holds a block's matrices


class Shortlists:
    """Row i of `partners` lists products that may go with product i; `evidence` is in step.

    A large catalogue is split into neighbourhoods of like titles. A product is compared with its
    own neighbourhood and with what shares an order or a rare word with it, never with everything.
    """

    def __init__(self, signals: Signals) -> None:
        size = len(signals.shop.catalogue)
        self.company, self.variants = Company(signals), Variants.of(signals.titles)
        popularity = self.company.popularity()
        self.popularity = popularity[Company.CURRENT]
        shape = size, min(size - 1, _PARTNERS, max(_MOST_PAIRS // size, _CROWD_SIZES[-1]))
        self.partners = np.empty(shape, np.int32)
        self.evidence: dict[str, Floats] = {name: np.empty(shape, np.float16) for name in _MEASURES}
        self.evidence |= {name: np.empty(shape, np.float32) for name in _COUNTS}
        resemblance = Resemblance(signals)
        most = max(_MOST_COMPARISONS // size, _SMALLEST_NEIGHBOURHOOD)
        groups = resemblance.neighbourhoods(np.arange(size), most)
        blocks = [(rows, group) for group in groups for rows in self.blocks(group)]
        in_threads(lambda block: self._fill(*block, resemblance), blocks)
        self._traits = Traits(signals.titles)
        self._strongest = self.evidence["lasting"].max(axis=1, initial=0) + 0.3
        sureness = np.log(self.company.sales[0].clip(2, 200)) / 3
        crowds = np.concatenate(in_threads(self._crowds, self.blocks()), axis=1)
        self._products = np.array(
            [*popularity.clip(-6, 3) / 2, sureness, self.company.newness, *crowds], np.float32
        )

    def blocks(self, items: Indices | None = None) -> list[Indices]:
        """These products, or all, a few at a time."""
        items = np.arange(len(self.partners)) if items is None else items
        return np.array_split(items, len(items) // _ROWS_PER_BLOCK + 1)

    def features(self, rows: Indices) -> Floats:
        """Features by `rows` by partners. None grows with the size of the shop."""
        partners = self.partners[rows]
        lasting, small, orders, bundles = (self.evidence[name][rows] for name in _COUNTS)
        expected = self.company.expected(rows, partners)
        lift = (orders + 1) / (expected + 1)
        features: list[Floats | Mask] = [self.evidence[name][rows] for name in _MEASURES]
        features += self._traits.shared(rows, partners)
        for shared, sales in zip((lasting, small), self.company.sales, strict=False):
            onward, back = shared / (sales[rows, None] + 1), shared / (sales[partners] + 1)
            features += [2 * np.sqrt(onward), 2 * np.sqrt(back), np.log1p(shared.clip(0, 50)) / 2]
        features += [
            lasting / self._strongest[rows, None],
            np.minimum(lasting / self._strongest[partners], 1),
            orders > 0,
            np.log1p(orders.clip(0, 50)) / 2,
            np.log(lift).clip(-2, 3) / 2 * (orders > 0),
            4 * (orders - expected - 1).clip(0) / (self.company.counts[rows, None] + 2),
            np.minimum(bundles, 2),
            *self._products.take(partners, axis=1),
            *np.broadcast_to(self._products[:, rows, None], (len(self._products), *partners.shape)),
        ]
        return np.array(features, np.float32)

    def neighbours(self) -> Sparse:
        """Products by products: the likeness of those partners whose titles are nearest."""
        alike = _alike(*(self.evidence[name].astype(np.float32) for name in Resemblance.COSINES))
        nearest = np.argsort(-alike, kind="stable")[:, :_NEIGHBOURS]
        weights, columns = (np.take_along_axis(t, nearest, 1) for t in (alike, self.partners))
        starts = np.arange(len(alike) + 1) * nearest.shape[1]
        parts = weights.clip(0).ravel(), columns.ravel(), starts
        return sparse.csr_array(parts, shape=(len(alike), len(alike)))

    def _fill(self, rows: Indices, group: Indices, resemblance: Resemblance) -> None:
        """Choose these products' partners by a rough score, and keep the evidence on them."""
        shared, columns = self.company.shared(rows), group
        if len(group) < len(self.partners):
            ties = shared[0].real, shared[-1], resemblance.rare_words(rows)
            outsiders = map(_strongest, ties)
            columns = np.unique(np.concatenate([group, *outsiders]))
            shared = [matrix[:, columns] for matrix in shared]
        ordinary, small, bundles = (matrix.toarray() for matrix in shared)
        lasting, orders = ordinary.real, ordinary.imag
        cosines = resemblance.cosines(rows, columns)

        own = np.arange(len(rows)), np.searchsorted(columns, rows)
        lasting[own] = 0
        rough = lasting / (self.company.sales[0][columns] + 3) ** 0.25
        rough *= 1.5 / (rough.max(axis=1, keepdims=True) + 0.3)
        rough += _alike(*cosines) + (bundles > 0) + 0.03 * self.popularity[columns]
        # Variants must not crowd out the partners that can be offered.
        kin = np.flatnonzero(self.variants.products[rows, None] == self.variants.products[columns])
        row, column = np.divmod(kin, len(columns))
        mere = self.variants.mere(rows[row], columns[column], orders.flat[kin], bundles.flat[kin])
        rough.flat[kin[mere]] = -1
        rough[own] = -np.inf

        width = self.partners.shape[1]
        best = np.sort(np.argpartition(-rough, width, axis=1)[:, :width])
        self.partners[rows] = columns[best]
        matrices = rough, *cosines, lasting, small, orders, bundles
        for kept, matrix in zip(self.evidence.values(), matrices, strict=True):
            kept[rows] = np.take_along_axis(matrix, best, axis=1)
        self.evidence["orders"][rows] += self.company.huge_orders(rows, columns[best])

    def _crowds(self, rows: Indices) -> Floats:
        """How close each product's nearest titles are. Being like everything says little."""
        cosines = [self.evidence[name][rows].astype(np.float32) for name in Resemblance.COSINES]
        nearest = -np.sort(-np.array([_alike(*cosines), cosines[1]]))
        return np.concatenate([2 * nearest[:, :, :n].sum(axis=2) / n for n in _CROWD_SIZES])


def in_threads(function: Callable[[T], R], blocks: Iterable[T]) -> list[R]:
    """A block's result is the same whichever thread works on it."""
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as threads:
        return list(threads.map(function, blocks))


def _alike(vector: Floats, words: Floats, letters: Floats, category: Floats) -> Floats:
    return 0.4 * vector + 0.3 * (words + letters + category)


def _strongest(counts: Sparse) -> Indices:
    """The columns of each row's few highest counts."""
    found = []
    for start, end in zip(counts.indptr, counts.indptr[1:], strict=False):
        columns = counts.indices[start:end]
        if len(columns) > _OUTSIDERS:
            columns = columns[np.argpartition(counts.data[start:end], -_OUTSIDERS)[-_OUTSIDERS:]]
        found.append(columns)
    return np.concatenate(found)
