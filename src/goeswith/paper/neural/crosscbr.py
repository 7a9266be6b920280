"""Cross-view contrastive learning (Ma et al., KDD 2022)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from goeswith.data import Indices, Sparse
from goeswith.paper.neural.graphs import Graph, bipartite, normalised, thinned, unit
from goeswith.paper.neural.network import DotProductRanker, Material, bpr, take, tensor
from goeswith.paper.vectors import row_means, user_items

TEMPERATURE = 0.25


@dataclass(frozen=True)
class _View:
    """A normalised graph of users and others, as its two blocks."""

    to_users: Graph
    to_others: Graph

    @classmethod
    def of(cls, edges: Sparse, rate: float, rng: np.random.Generator) -> "_View":
        graph, users = normalised(thinned(bipartite(edges), rate, rng)), edges.shape[0]
        return cls(Graph(graph[:users, users:]), Graph(graph[users:, :users]))

    def spread(self, users: Tensor, others: Tensor, layers: int) -> tuple[Tensor, Tensor]:
        """Dividing layer l by l + 1 is left out, since scaling to unit length undoes it."""
        left, right = users, others
        for _ in range(layers):
            left, right = self.to_users @ right, self.to_others @ left
            users, others = users + unit(left), others + unit(right)
        return users, others


class CrossCbr(DotProductRanker):
    def __init__(self, material: Material) -> None:
        super().__init__(material)
        self.items, self.bundles = self.item_table(), self.bundle_table(self.shop.bundle_items)
        self.history = user_items(self.shop)

    def losses(self) -> Iterator[Tensor]:
        settings = self.settings
        self._draw_graphs(settings.edge_dropout)
        # A short last batch is dropped, unless it is the only one.
        whole = max(len(self.sampler.rows) // settings.batch, 1)
        for triples in list(self.sampler.epoch(settings.batch))[:whole]:
            users, bundles = self._outputs_on_graphs()
            positive, negative = (take(users, triples[0]) * take(bundles, triples[1:])).sum(-1)
            both = contrast(users, triples[0]) + contrast(bundles, triples[1])
            yield bpr(positive, negative).mean() + settings.alpha * both / 2

    def outputs(self) -> tuple[Tensor, Tensor]:
        self._draw_graphs(0)
        return self._outputs_on_graphs()

    def _draw_graphs(self, rate: float) -> None:
        self._item_view = _View.of(self.history, rate, self.rng)
        self._bundle_view = _View.of(self.bought, rate, self.rng)
        self._means = Graph(row_means(thinned(self.shop.bundle_items, rate, self.rng)))

    def _outputs_on_graphs(self) -> tuple[Tensor, Tensor]:
        """The item view beside the bundle view."""
        by_items, items = self._item_view.spread(self.users, self.items, self.settings.layers)
        by_bundles, bundles = self._bundle_view.spread(
            self.users, self.bundles, self.settings.layers
        )
        return torch.cat([by_items, by_bundles], 1), torch.cat([self._means @ items, bundles], 1)


def contrast(outputs: Tensor, rows: Indices) -> Tensor:
    """InfoNCE between the two halves of these rows. Repeats are computed once, and weighted."""
    distinct, repeats = np.unique(rows, return_counts=True)
    first, second = map(unit, take(outputs, distinct).chunk(2, 1))
    first, counts = first / TEMPERATURE, tensor(repeats).float()
    losses = ((first @ second.T).exp_() @ counts).log() - (first * second).sum(1)
    return losses @ counts / len(rows)
