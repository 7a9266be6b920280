"""Completion by a Transformer encoder without positions."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from goeswith.data import Indices, Query
from goeswith.paper.neural.network import CompletionNetwork, Material, first_columns, take, tensor
from goeswith.paper.sampling import batches

SLOTS = 10


class Tsf(CompletionNetwork):
    """PyTorch's encoder layer, unrolled so that its wide feed-forward part never sees padding."""

    def __init__(self, material: Material) -> None:
        super().__init__(material)
        width, settings = self.settings.width, self.settings
        self.items = self.item_table()
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(width, settings.heads, settings.hidden, batch_first=True)
            for _ in range(settings.layers)
        )
        self.widen = nn.Linear(width, 2 * width)
        self.logits = nn.Linear(2 * width, len(self.shop.catalogue))
        slots = first_columns(self.members, SLOTS)
        bundles, hidden = np.nonzero(slots >= 0)
        self.contexts, self.targets = slots[bundles], slots[bundles, hidden]
        self.contexts[np.arange(len(hidden)), hidden] = -1

    def losses(self) -> Iterator[Tensor]:
        for rows in batches(len(self.targets), self.settings.batch, self.rng):
            logits = self.logits(self._summary(self.contexts[rows]))
            yield functional.cross_entropy(logits, tensor(self.targets[rows]).long())

    def score(self, query: Query, candidates: Indices) -> Tensor:
        bias = take(self.logits.bias, candidates)
        if not len(query.items):
            return bias
        return take(self.logits.weight, candidates) @ self._summary(query.items[None])[0] + bias

    def encode(self, contexts: Indices) -> Tensor:
        """The mean output of each context, a row of items padded with -1."""
        present = contexts >= 0
        tokens = take(self.items, contexts[present])
        # Each slot's place among the tokens; padding repeats another token, and is masked.
        places = tensor(np.maximum(np.cumsum(present).reshape(present.shape) - 1, 0))
        real, mask = tensor(np.flatnonzero(present)), tensor(present)
        for layer in self.layers:
            attended = take(self._attend(layer.self_attn, tokens, places, mask), real)
            tokens = layer.norm1(tokens + self.dropout(layer.self_attn.out_proj(attended)))
            # The bias rides in the product, which saves two passes over the wide matrix.
            widen = torch.cat([layer.linear1.weight.T, layer.linear1.bias[None]])
            wide = functional.pad(tokens, (0, 1), value=1) @ widen
            fed = self.relu_dropout_linear(wide, layer.linear2)
            tokens = layer.norm2(tokens + self.dropout(fed))
        return (take(tokens, places) * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)

    def _attend(self, attention: nn.Module, tokens: Tensor, places: Tensor, mask: Tensor) -> Tensor:
        projected = functional.linear(tokens, attention.in_proj_weight, attention.in_proj_bias)
        heads = take(projected, places).unflatten(2, (3, attention.num_heads, -1))
        queries, keys, values = heads.permute(2, 0, 3, 1, 4)
        match = queries @ keys.mT / attention.head_dim**0.5
        weights = match.masked_fill(~mask[:, None, None], -torch.inf).softmax(-1)
        return (self.dropout(weights) @ values).transpose(1, 2).flatten(2).flatten(0, 1)

    def _summary(self, contexts: Indices) -> Tensor:
        return self.widen(self.encode(contexts)).relu()
