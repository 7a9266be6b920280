"""Matrix factorisation under the BPR loss."""

from collections.abc import Iterator

from torch import Tensor

from goeswith.data import Indices, Query
from goeswith.paper.neural.network import (
    CompletionNetwork,
    DotProductRanker,
    Material,
    factor_loss,
    take,
)
from goeswith.paper.sampling import Sampler


class BundleItemFactors(CompletionNetwork):
    def __init__(self, material: Material) -> None:
        super().__init__(material)
        self.bundles, self.items = self.bundle_table(self.members), self.item_table()
        self.sampler = Sampler(self.members, self.rng)

    def losses(self) -> Iterator[Tensor]:
        for triples in self.sampler.epoch(self.settings.batch, self.settings.negatives):
            yield factor_loss(self.bundles, self.items, triples, self.settings.regularisation)

    def score(self, query: Query, candidates: Indices) -> Tensor:
        """A test bundle has no vector of its own, so it takes the mean of its context."""
        context = take(self.items, query.items).sum(0) / max(len(query.items), 1)
        return take(self.items, candidates) @ context


class UserBundleFactors(DotProductRanker):
    def __init__(self, material: Material) -> None:
        super().__init__(material)
        self.bundles = self.bundle_table(self.shop.bundle_items)

    def outputs(self) -> tuple[Tensor, Tensor]:
        return self.users, self.bundles
