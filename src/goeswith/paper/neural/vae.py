"""The variational autoencoders for completion, after VAE-CF."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from goeswith.data import Floats, Indices, Query
from goeswith.paper.neural.network import CompletionNetwork, Material, first_columns, take, tensor
from goeswith.paper.sampling import batches
from goeswith.text.tfidf import unit_rows

SLOTS = 10
LATENT = 50
L1 = 0.001


class MeanVae(CompletionNetwork):
    def __init__(self, material: Material) -> None:
        super().__init__(material)
        # Item vectors stay fixed. The last row, which -1 picks, is the padding.
        self.vectors = functional.pad(self.item_table().detach(), (0, 0, 0, 1)).numpy()
        self.inputs = tensor(self.encoded(first_columns(self.members, SLOTS)))
        self.conditions = tensor(self.training_conditions(material))
        hidden = self.settings.hidden
        self.layers = nn.ModuleList(
            [
                nn.Linear(self.inputs.shape[1], hidden),
                nn.Linear(hidden, 2 * LATENT),
                nn.Linear(LATENT + self.conditions.shape[1], hidden),
                nn.Linear(hidden, len(self.shop.catalogue)),
            ]
        )
        for layer in self.layers:
            nn.init.xavier_normal_(layer.weight)
            nn.init.zeros_(layer.bias)
            layer.weight.register_post_accumulate_grad_hook(self._penalise)

    def encoded(self, contexts: Indices) -> Floats:
        return unit_rows(self.vectors[contexts].sum(1))

    def training_conditions(self, material: Material) -> Floats:
        """What the decoder reads beside z, for each training bundle."""
        return np.zeros((self.members.shape[0], 0), np.float32)

    def condition(self, query: Query) -> Tensor:
        return self.conditions[:1]

    def losses(self) -> Iterator[Tensor]:
        for rows in batches(len(self.inputs), self.settings.batch, self.rng):
            mean, log_variance = self._latent(take(self.inputs, rows))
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
        mean, _ = self._latent(tensor(self.encoded(context)))
        hidden, last = self._decoded(mean, self.condition(query))[0], self.layers[3]
        return take(last.weight, candidates) @ hidden + take(last.bias, candidates)

    def _latent(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        return self.layers[1](self.layers[0](self.dropout(inputs)).tanh()).chunk(2, 1)

    def _decoded(self, z: Tensor, conditions: Tensor) -> Tensor:
        return self.layers[2](torch.cat([z, conditions], 1)).tanh()

    def _penalise(self, weights: Tensor) -> None:
        """Add the gradient of lambda ||W||_F + 0.001 ||W||_1: far quicker than deriving it."""
        flat = weights.detach().view(-1)
        scale = self.settings.regularisation / float(flat @ flat) ** 0.5
        weights.grad.view(-1).add_(flat.sign(), alpha=L1).add_(flat, alpha=scale)


class ConcatVae(MeanVae):
    def encoded(self, contexts: Indices) -> Floats:
        return unit_rows(self.vectors[contexts].reshape(len(contexts), -1))


class ConcatCvae(ConcatVae):
    """Intents are embedded by the title encoder. A query without one gets the mean intent."""

    needs_intent = True

    def training_conditions(self, material: Material) -> Floats:
        self.encoder = material.signals.titles.encoder
        self._intents: dict[str, Floats] = {}
        intents = [bundle.intent for bundle in self.shop.bundles if len(bundle.items) > 1]
        return self.encoder.encode(intents or [""] * self.members.shape[0])

    def freeze(self) -> None:
        self._usual = self.conditions.mean(0, keepdim=True)

    def condition(self, query: Query) -> Tensor:
        if not query.intent:
            return self._usual
        if query.intent not in self._intents:
            self._intents[query.intent] = self.encoder.encode([query.intent])
        return tensor(self._intents[query.intent])
