"""The variational autoencoders for completion, after VAE-CF."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from goeswith.data import Floats, Indices, Query
from goeswith.paper.neural.network import CompletionNetwork, Material, first_columns, take, tensor
from goeswith.paper.sampling import batches

SLOTS = 10
LATENT = 50


class MeanVae(CompletionNetwork):
    def __init__(self, material: Material) -> None:
        super().__init__(material)
        self.items = self.item_table().requires_grad_(self.settings.train_vectors)
        self.slots = first_columns(self.members, SLOTS)
        self.conditions = tensor(self.training_conditions(material))
        self.usual = self.conditions.mean(0, keepdim=True)
        hidden = self.settings.hidden
        self.layers = nn.ModuleList(
            [
                nn.Linear(self._encoded(self.slots[:1]).shape[1], hidden),
                nn.Linear(hidden, 2 * LATENT),
                nn.Linear(LATENT + self.conditions.shape[1], hidden),
                nn.Linear(hidden, len(self.shop.catalogue)),
            ]
        )
        for layer in self.layers:
            nn.init.xavier_normal_(layer.weight)
            nn.init.zeros_(layer.bias)
            if self.settings.l1 or self.settings.regularisation:
                layer.weight.register_post_accumulate_grad_hook(self._penalise)

    def pooled(self, vectors: Tensor) -> Tensor:
        """One row for each context, from a vector for each of its slots."""
        return vectors.sum(1)

    def training_conditions(self, material: Material) -> Floats:
        """What the decoder reads beside z, for each training bundle."""
        return np.zeros((self.members.shape[0], 0), np.float32)

    def condition(self, query: Query) -> Tensor:
        return self.usual

    def losses(self) -> Iterator[Tensor]:
        for rows in batches(len(self.slots), self.settings.batch, self.rng):
            mean, log_variance = self._latent(self.training_contexts(rows))
            noise = tensor(self.rng.standard_normal(mean.shape, np.float32))
            z = mean + (log_variance / 2).exp() * noise
            logits = self.layers[3](self._decoded(z, take(self.conditions, rows)))
            places = tuple(map(tensor, self.members[rows].nonzero()))
            likelihood = logits.log_softmax(1)[places].sum()
            divergence = (log_variance.exp() + mean.square() - 1 - log_variance).sum()
            yield (self.settings.alpha * divergence - likelihood) / len(rows)

    def score(self, query: Query, candidates: Indices) -> Tensor:
        context = np.full((1, SLOTS), -1)
        context[0, : len(query.items)] = query.items[:SLOTS]
        mean, _ = self._latent(context)
        hidden, last = self._decoded(mean, self.condition(query))[0], self.layers[3]
        return take(last.weight, candidates) @ hidden + take(last.bias, candidates)

    def training_contexts(self, rows: Indices) -> Indices:
        """The whole bundles or, with item dropout, a shuffled part of each. -1 is the padding."""
        slots, rate = self.slots[rows], self.settings.item_dropout
        if rate is None:
            return slots
        order = (self.rng.random(slots.shape) + (slots < 0)).argsort(1)
        shown = 1 + self.rng.binomial((slots >= 0).sum(1) - 2, 1 - rate)
        return np.where(np.arange(SLOTS) < shown[:, None], np.take_along_axis(slots, order, 1), -1)

    def _encoded(self, contexts: Indices) -> Tensor:
        vectors = take(self.items, np.maximum(contexts, 0)) * tensor(contexts >= 0)[..., None]
        return functional.normalize(self.pooled(vectors))

    def _latent(self, contexts: Indices) -> tuple[Tensor, Tensor]:
        inputs = self.dropout(self._encoded(contexts))
        return self.layers[1](self.layers[0](inputs).tanh()).chunk(2, 1)

    def _decoded(self, z: Tensor, conditions: Tensor) -> Tensor:
        return self.layers[2](torch.cat([z, conditions], 1)).tanh()

    def _penalise(self, weights: Tensor) -> None:
        """Add the gradient of lambda ||W||_F + l1 ||W||_1: far quicker than deriving it."""
        flat = weights.detach().view(-1)
        scale = self.settings.regularisation / float(flat @ flat) ** 0.5
        weights.grad.view(-1).add_(flat.sign(), alpha=self.settings.l1).add_(flat, alpha=scale)


class ConcatVae(MeanVae):
    def pooled(self, vectors: Tensor) -> Tensor:
        return vectors.flatten(1)


class ConcatCvae(ConcatVae):
    """Intents are embedded by the title encoder. A query without one gets the mean intent."""

    needs_intent = True

    def training_conditions(self, material: Material) -> Floats:
        self.encoder = material.signals.titles.encoder
        self._intents: dict[str, Floats] = {}
        intents = [bundle.intent for bundle in self.shop.bundles if len(bundle.items) > 1]
        return self.encoder.encode(intents or [""] * self.members.shape[0])

    def condition(self, query: Query) -> Tensor:
        if not query.intent:
            return self.usual
        if query.intent not in self._intents:
            self._intents[query.intent] = self.encoder.encode([query.intent])
        return tensor(self._intents[query.intent])
