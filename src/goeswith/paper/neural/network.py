"""What the networks share."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from goeswith.data import Floats, Indices, InputError, Query, Sparse
from goeswith.paper.sampling import Sampler
from goeswith.paper.settings import Settings
from goeswith.paper.vectors import row_means, training_bundles, user_bundles
from goeswith.signals import Signals

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")


@dataclass(frozen=True)
class Material:
    signals: Signals
    settings: Settings
    rng: np.random.Generator
    pretrained: Floats | None  # a row for each product


def tensor(array: Any) -> Tensor:
    return torch.as_tensor(array, device=DEVICE)


def take(table: Tensor, rows: Indices | Tensor) -> Tensor:
    """`table[rows]`, with a quicker backward pass."""
    rows = tensor(rows).long()
    return table.index_select(0, rows.reshape(-1)).view(*rows.shape, *table.shape[1:])


def bpr(positive: Tensor, negative: Tensor) -> Tensor:
    return functional.softplus(negative - positive)


def first_columns(matrix: Sparse, limit: int) -> Indices:
    """Each row's first columns, padded with -1."""
    places = matrix.indptr[:-1, None] + np.arange(limit)
    places[places >= matrix.indptr[1:, None]] = -1
    return np.append(matrix.indices, -1)[places]


class Network(nn.Module):  # type: ignore[misc]
    needs_intent = False

    def __init__(self, material: Material) -> None:
        super().__init__()
        self.shop, self.settings = material.signals.shop, material.settings
        self.rng, self.pretrained = material.rng, material.pretrained

    def losses(self) -> Iterator[Tensor]:
        """The loss of each batch of one epoch. A step is taken after each."""
        raise NotImplementedError

    def freeze(self) -> None:
        """Work out, once training pauses, whatever `score` needs that no query changes."""

    def score(self, query: Query, candidates: Indices) -> Tensor:
        raise NotImplementedError

    def table(self, rows: int, start: Floats | None = None) -> nn.Parameter:
        """Trainable vectors, Xavier-normal unless they have a start."""
        if start is None:
            return nn.Parameter(nn.init.xavier_normal_(torch.empty(rows, self.settings.width)))
        return nn.Parameter(torch.tensor(start, dtype=torch.float32))

    def item_table(self) -> nn.Parameter:
        return self.table(len(self.shop.catalogue), self.pretrained)

    def bundle_table(self, members: Sparse) -> nn.Parameter:
        """A pre-trained bundle starts as the mean of its items."""
        start = None if self.pretrained is None else row_means(members) @ self.pretrained
        return self.table(members.shape[0], start)

    def dropout(self, values: Tensor) -> Tensor:
        rate = self.settings.dropout
        if not (self.training and rate):
            return values
        return values * (self._kept(values) * (1 / (1 - rate)))

    def relu_dropout_linear(self, values: Tensor, layer: nn.Linear) -> Tensor:
        """`layer(dropout(relu(values)))` in place: ReLU's backward pass covers what is dropped."""
        rate = self.settings.dropout if self.training else 0
        if rate:
            values.detach().mul_(self._kept(values))
        return functional.linear(values.relu_(), layer.weight / (1 - rate), layer.bias)

    def _kept(self, values: Tensor) -> Tensor:
        # Sixteen random bits a value: several times quicker on a CPU than PyTorch's own masks.
        bits = self.rng.bit_generator.random_raw(values.numel() // 4 + 1).view(np.uint16)
        kept = bits[: values.numel()] >= int(self.settings.dropout * 2**16)
        return tensor(kept.view(np.uint8)).view(values.shape)


class CompletionNetwork(Network):
    def __init__(self, material: Material) -> None:
        super().__init__(material)
        self.members = training_bundles(self.shop)
        if not self.members.nnz:
            raise InputError("The paper's completion methods need bundles or orders to learn from.")


class RankingNetwork(Network):
    """Knows customers by id alone, so it has no preference for a guest."""

    def __init__(self, material: Material) -> None:
        super().__init__(material)
        self.bought = user_bundles(self.shop)
        if not self.bought.nnz:
            raise InputError("The paper's ranking methods need bundle orders to learn from.")
        self.sampler = Sampler(self.bought, self.rng)
        self.users = self.table(len(self.shop.customers))

    def score(self, query: Query, candidates: Indices) -> Tensor:
        if query.customer is None:
            return torch.zeros(len(candidates))
        return self.preference(query.customer, candidates)

    def preference(self, user: int, bundles: Indices) -> Tensor:
        raise NotImplementedError


class DotProductRanker(RankingNetwork):
    def outputs(self) -> tuple[Tensor, Tensor]:
        """The vectors of all users and all bundles."""
        raise NotImplementedError

    def losses(self) -> Iterator[Tensor]:
        for triples in self.sampler.epoch(self.settings.batch, self.settings.negatives):
            yield factor_loss(*self.outputs(), triples, self.settings.regularisation)

    def freeze(self) -> None:
        self._outputs = self.outputs()

    def preference(self, user: int, bundles: Indices) -> Tensor:
        users, every = self._outputs
        return take(every, bundles) @ users[user]


def factor_loss(rows: Tensor, columns: Tensor, triples: Indices, regularisation: float) -> Tensor:
    """The batch's mean of BPR on dot products, plus lambda times the squared norms."""
    left, right = take(rows, triples[0]), take(columns, triples[1:])
    positive, negative = (left * right).sum(-1)
    norms = left.square().sum() + right.square().sum()
    return bpr(positive, negative).mean() + regularisation / len(left) * norms
