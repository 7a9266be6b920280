"""Graph convolution for ranking: on one graph (GCN), or on two (BGCN; Chang et al., SIGIR 2020)."""

import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn import functional

from goeswith.paper.neural.graphs import Graph, bipartite, normalised, thinned, unit
from goeswith.paper.neural.network import DotProductRanker, Material
from goeswith.paper.vectors import row_means, user_items


class _Convolving(DotProductRanker):
    def __init__(self, material: Material) -> None:
        super().__init__(material)
        self.items, self.bundles = self.item_table(), self.bundle_table(self.shop.bundle_items)
        if self.pretrained is not None:
            for table in (self.items, self.bundles):
                table.data = functional.normalize(table.data)

    def weights(self) -> nn.ModuleList:
        width = self.settings.width
        depths = range(1, self.settings.layers + 1)
        return nn.ModuleList(nn.Linear(depth * width, width) for depth in depths)

    def convolve(self, graph: Graph, layers: nn.ModuleList, *tables: Tensor) -> list[Tensor]:
        """The outputs for the rows of each table."""
        if self.training and (rate := self.settings.edge_dropout):
            graph = Graph(thinned(graph.matrix, rate, self.rng) / (1 - rate))
        outputs = [hidden := torch.cat(tables)]
        for layer in layers:
            heard = functional.leaky_relu(graph @ (hidden @ layer.weight.T) + layer.bias)
            hidden = self.dropout(torch.cat([heard, hidden], 1))
            outputs.append(unit(hidden))
        return torch.cat(outputs, 1).split([len(table) for table in tables])


class Gcn(_Convolving):
    def __init__(self, material: Material) -> None:
        super().__init__(material)
        history, members = user_items(self.shop), self.shop.bundle_items
        edges = sparse.block_array(
            [
                [None, self.bought, history],
                [self.bought.T, None, members],
                [history.T, members.T, None],
            ]
        )
        self.graph = Graph(normalised(edges + sparse.eye_array(edges.shape[0])))
        self.layers = self.weights()
        for layer in self.layers:
            # PyTorch's own biases drown what the neighbours say, so that all nodes look alike.
            nn.init.xavier_normal_(layer.weight)
            nn.init.zeros_(layer.bias)

    def outputs(self) -> tuple[Tensor, Tensor]:
        tables = (self.users, self.bundles, self.items)
        users, bundles, _ = self.convolve(self.graph, self.layers, *tables)
        return users, bundles


class Bgcn(_Convolving):
    def __init__(self, material: Material) -> None:
        super().__init__(material)
        members, history = self.shop.bundle_items, bipartite(user_items(self.shop))
        means = row_means(members)
        overlap = means.sqrt() @ means.sqrt().T
        loops = sparse.eye_array(len(self.users))
        edges = sparse.block_array([[loops, self.bought], [self.bought.T, overlap]])
        self.item_graph = Graph(normalised(history + sparse.eye_array(history.shape[0])))
        self.bundle_graph, self.means = Graph(normalised(edges)), Graph(means)
        self.item_layers, self.bundle_layers = self.weights(), self.weights()

    def outputs(self) -> tuple[Tensor, Tensor]:
        """The two levels side by side, so that one dot product is the sum of both."""
        by_items, items = self.convolve(self.item_graph, self.item_layers, self.users, self.items)
        by_bundles, bundles = self.convolve(
            self.bundle_graph, self.bundle_layers, self.users, self.bundles
        )
        pooled = unit(self.means @ items)
        return torch.cat([by_items, by_bundles], 1), torch.cat([pooled, bundles], 1)
