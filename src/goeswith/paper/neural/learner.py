"""The one training loop."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import replace
from typing import Self

import numpy as np
import torch

from goeswith.data import Floats, GoeswithError, Indices, Query
from goeswith.evaluation import Validate
from goeswith.paper.neural.network import DEVICE, Material, Network
from goeswith.paper.settings import Settings
from goeswith.paper.vectors import ItemVectors
from goeswith.signals import Signals

# A checkpoint is kept when it beats the kept one on each of these that the protocol reports.
_WATCHED = (("recall@20", "ndcg@20"), ("ndcg@10",))


class Learner:
    """Makes a completer or a ranker of a network."""

    def __init__(
        self,
        kind: type[Network],
        settings: Settings,
        seed: int = 0,
        vectors: ItemVectors | None = None,
    ) -> None:
        if vectors:
            settings = replace(settings, width=vectors.vectors.shape[1])
        self.kind, self.settings, self.seed, self.vectors = kind, settings, seed, vectors
        self.needs_intent = kind.needs_intent

    def fit(self, signals: Signals) -> Self:
        """Train for all the epochs of the settings."""
        return self.tune(signals, None)

    def tune(self, signals: Signals, validate: Validate | None) -> Self:
        """Train until validation stops improving, and keep the best checkpoint."""
        start = self.vectors.of(signals.shop.catalogue) if self.vectors else None
        material = Material(signals, self.settings, np.random.default_rng(self.seed), start)
        with _repeatable(self.seed):
            self.network = self.kind(material).to(DEVICE)
            self._train(validate)
            self._freeze()
        if not all(weights.isfinite().all() for weights in self.network.parameters()):
            raise GoeswithError(f"{self.kind.__name__} diverged: lower its learning rate.")
        return self

    def score(self, query: Query, candidates: Indices) -> Floats:
        if not len(candidates):
            return np.zeros(0)
        with torch.no_grad():
            return self.network.score(query, candidates).cpu().numpy()

    def _train(self, validate: Validate | None) -> None:
        settings, network = self.settings, self.network
        optimiser = torch.optim.Adam(
            network.parameters(),
            settings.learning_rate,
            weight_decay=settings.weight_decay,
            fused=True,
        )
        best, kept, kept_epoch = np.array(-np.inf), None, 0
        for epoch in range(1, settings.epochs + 1):
            network.train()
            for loss in network.losses():
                optimiser.zero_grad()
                loss.backward()
                optimiser.step()
            if validate is None or epoch % settings.check_every:
                continue
            self._freeze()
            if ((figures := _watched(validate(self))) > best).all():
                best, kept, kept_epoch = figures, deepcopy(network.state_dict()), epoch
            elif epoch - kept_epoch >= settings.patience * settings.check_every:
                break
        if kept:
            network.load_state_dict(kept)

    def _freeze(self) -> None:
        self.network.eval()
        with torch.no_grad():
            self.network.freeze()


def _watched(metrics: dict[str, float]) -> Floats:
    names = next(names for names in _WATCHED if set(names) <= set(metrics))
    return np.array([metrics[name] for name in names])


@contextmanager
def _repeatable(seed: int) -> Iterator[None]:
    """One thread, since sums come out differently on more, and the steps are too small to share."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            yield
    finally:
        torch.set_num_threads(threads)
