"""The hierarchical self-attentive model for lists (He et al., CIKM 2019)."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from goeswith.data import Indices, Mask
from goeswith.paper.neural.network import Material, RankingNetwork, first_columns, take, tensor
from goeswith.paper.sampling import batches

ITEMS = 10
BUNDLES = 5
POOL_WIDTH = 100
_MASKED = -1e9  # finite, so that an empty list pools to zeros instead of NaN


class AttList(RankingNetwork):
    def __init__(self, material: Material) -> None:
        super().__init__(material)
        width = self.settings.width
        self.items, self.positions = self.item_table(), self.table(ITEMS)
        if self.pretrained is None:
            # From Xavier's short vectors it learns only which bundle ids have been bought.
            nn.init.normal_(self.items, std=width**-0.5)
        self.bundles = self.bundle_table(self.shop.bundle_items)
        self.candidate_pool, self.history_pool, self.user_pool = (
            nn.Sequential(nn.Linear(width, POOL_WIDTH), nn.Tanh(), nn.Linear(POOL_WIDTH, 1, False))
            for _ in range(3)
        )
        self.hidden = nn.Linear(3 * width, self.settings.hidden)
        self.output = nn.Linear(self.settings.hidden, 1)
        self.slots = first_columns(self.shop.bundle_items, ITEMS)
        self.histories = first_columns(self.bought, BUNDLES)

    def losses(self) -> Iterator[Tensor]:
        sampler, positives = self.sampler, len(self.sampler.rows)
        # Users are weighted so that every unobserved pair is as likely as any other.
        room = np.maximum(sampler.unobserved, 1e-9)
        drawn = self.rng.choice(len(room), positives * self.settings.negatives, p=room / room.sum())
        users = np.append(sampler.rows, drawn)
        bundles = np.append(sampler.columns, sampler.negatives(drawn))
        for rows in batches(len(users), self.settings.batch, self.rng):
            logits = self._logits(self._users(users[rows]), self._candidates(bundles[rows]))
            labels = tensor(rows < positives).float()
            yield functional.binary_cross_entropy_with_logits(logits, labels)

    def freeze(self) -> None:
        self._every_user = self._users(np.arange(len(self.users)))
        self._every_bundle = self._candidates(np.arange(len(self.bundles)))

    def preference(self, user: int, bundles: Indices) -> Tensor:
        """The logit: the sigmoid would only add ties."""
        candidates = take(self._every_bundle, bundles)
        return self._logits(self._every_user[user].expand_as(candidates), candidates)

    def _logits(self, users: Tensor, bundles: Tensor) -> Tensor:
        hidden = self.hidden(torch.cat([users * bundles, users, bundles], 1))
        return self.relu_dropout_linear(hidden, self.output)[:, 0]

    def _candidates(self, bundles: Indices) -> Tensor:
        return self._lists(bundles, self.candidate_pool) + take(self.bundles, bundles)

    def _users(self, users: Indices) -> Tensor:
        histories = self.histories[users]
        lists = self._lists(histories[histories >= 0], self.history_pool)
        return self._pooled(lists, histories >= 0, self.user_pool) + take(self.users, users)

    def _lists(self, bundles: Indices, pool: nn.Module) -> Tensor:
        slots = self.slots[bundles]
        present = slots >= 0
        items = self.dropout(take(self.items, slots[present]))
        positions = self.dropout(take(self.positions, np.nonzero(present)[1]))
        return self._pooled(items + positions, present, pool)

    def _pooled(self, tokens: Tensor, present: Mask, pool: nn.Module) -> Tensor:
        """Self-attention, then attentive pooling, over tokens that fill the present slots."""
        width, real = self.settings.width, tensor(np.flatnonzero(present))
        stack = tokens.new_zeros(present.size, width).index_copy(0, real, tokens)
        stack = stack.view(*present.shape, width)
        padding = tensor(np.float32(_MASKED) * ~present)
        match = torch.baddbmm(padding[:, None], stack, stack.mT, alpha=width**-0.5)
        stack = stack + self.dropout(match.softmax(-1)) @ stack
        scores = pool(take(stack.flatten(0, 1), real))[:, 0]
        weights = padding.flatten().index_copy(0, real, scores).view_as(padding).softmax(-1)
        return self.dropout((weights[:, None] @ stack)[:, 0])
