"""The deep attentive multi-task model (Chen et al., IJCAI 2019)."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from goeswith.data import Indices
from goeswith.paper.neural.network import Material, RankingNetwork, bpr, take, tensor
from goeswith.paper.sampling import Sampler
from goeswith.paper.vectors import user_items


class Dam(RankingNetwork):
    """An epoch is one round: a step on user-item pairs, then one on user-bundle pairs."""

    def __init__(self, material: Material) -> None:
        super().__init__(material)
        width = 2 * self.settings.width
        self.items, self.keys = self.item_table(), self.table(len(self.shop.catalogue))
        self.bundles = self.bundle_table(self.shop.bundle_items)
        self.first, self.second = nn.Linear(width, width), nn.Linear(width, width)
        self.item_head, self.bundle_head = nn.Linear(width, 1), nn.Linear(width, 1)
        self.item_sampler = Sampler(user_items(self.shop), self.rng)

    def losses(self) -> Iterator[Tensor]:
        for sampler, rate in ((self.item_sampler, self._item), (self.sampler, self._bundle)):
            if len(sampler.rows):
                pairs = self.rng.integers(len(sampler.rows), size=self.settings.batch)
                triples = sampler.triples(pairs)
                users = take(self.users, np.tile(triples[0], 2))
                yield bpr(*rate(users, triples[1:].ravel()).chunk(2)).sum()

    def preference(self, user: int, bundles: Indices) -> Tensor:
        return self._bundle(self.users[user].expand(len(bundles), -1), bundles)

    def _item(self, users: Tensor, items: Indices) -> Tensor:
        return self._rate(users, take(self.items, items), self.item_head)

    def _bundle(self, users: Tensor, bundles: Indices) -> Tensor:
        rows, items = (tensor(part).long() for part in self.shop.bundle_items[bundles].nonzero())
        match = (take(users, rows) * take(self.keys, items)).sum(1)
        zeros = match.new_zeros(len(bundles))
        highest = zeros.scatter_reduce(0, rows, match.detach(), "amax", include_self=False)
        weights = (match - take(highest, rows)).exp()
        weights = weights / take(zeros.index_add(0, rows, weights), rows)
        attended = weights[:, None] * take(self.items, items)
        vectors = take(self.bundles, bundles).index_add(0, rows, attended)
        return self._rate(users, vectors, self.bundle_head)

    def _rate(self, users: Tensor, others: Tensor, head: nn.Linear) -> Tensor:
        hidden = self.relu_dropout_linear(self.first(torch.cat([users, others], 1)), self.second)
        return self.relu_dropout_linear(hidden, head)[:, 0]
