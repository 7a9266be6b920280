"""Our ranker: fixed weights on any shop's evidence, or a network learned from its bundle orders."""

import json
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from importlib.resources import files
from typing import Self

import numpy as np

from goeswith.data import Floats, Indices, Query, Sparse, State, incidence, top_k
from goeswith.ranking.audience import Audience
from goeswith.ranking.evidence import Clues, Histories, ShopEvidence, picked
from goeswith.ranking.lessons import draw_lessons, has_lessons
from goeswith.ranking.links import in_parts
from goeswith.ranking.network import Network, train
from goeswith.ranking.protocol import Recommendation
from goeswith.ranking.reasons import Reasons, Shopper
from goeswith.signals import Signals
from goeswith.workers import one_blas_thread


@cache
def shipped_weights() -> dict[str, float]:
    """Made by scripts/train_ranking.py."""
    return json.loads((files(__package__) / "weights.json").read_bytes())


class BlendedRanker:
    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def fit(self, signals: Signals) -> Self:
        evidence, network = ShopEvidence(signals), None
        if has_lessons(evidence):
            rng = np.random.default_rng(self.seed)
            with one_blas_thread():
                lessons = draw_lessons(evidence, rng)
                network = train(lessons, shipped_weights(), rng)
        return self._start(evidence, network)

    def state(self) -> State:
        return {"network": self._network and vars(self._network)}

    def restore(self, signals: Signals, state: State) -> Self:
        return self._start(ShopEvidence(signals), state["network"] and Network(**state["network"]))

    def score(self, query: Query, candidates: Indices) -> Floats:
        with self._threads():
            return self._blend(self.clues(query), (1, len(self._evidence.sizes)))[0, candidates]

    def clues(self, query: Query) -> Clues:
        """The named evidence that a query's scores are made of, for every bundle."""
        return self._clues(*self._shoppers([query]))

    def recommend(
        self, query: Query, k: int, candidates: Indices, unknown_customer: bool = False
    ) -> list[Recommendation]:
        """The best k, less bundles that are whole in the cart or were bought for good."""
        (ranked,) = self._recommend([query], k, candidates, unknown_customer)
        return ranked

    def recommend_each(
        self, customers: Sequence[int | None], k: int, candidates: Indices
    ) -> list[list[Recommendation]]:
        """`recommend` for many customers without a cart, where None is an unknown one."""
        known = [c for c in customers if c is not None and self._evidence.has_history[c]]
        ranked: dict[int | None, list[Recommendation]] = {}
        for part in in_parts(np.array(known), len(self._evidence.sizes)):
            queries = [Query(customer=customer) for customer in part.tolist()]
            ranked.update(zip(part.tolist(), self._recommend(queries, k, candidates), strict=True))
        ranked[None] = self.recommend(Query(), k, candidates, unknown_customer=True)
        best = self.recommend(Query(), k, candidates)
        return [ranked.get(customer, best) for customer in customers]

    def _start(self, evidence: ShopEvidence, network: Network | None) -> Self:
        self._evidence, self._network, self._reasons = evidence, network, Reasons(evidence)
        self._audience = None
        if network:
            with one_blas_thread():
                self._audience = Audience(evidence)
        return self

    def _threads(self) -> AbstractContextManager[object]:
        return one_blas_thread() if self._network else nullcontext()

    def _shoppers(self, queries: Sequence[Query]) -> tuple[Sparse | None, Histories | None]:
        """Carts and histories. Each is None unless every query has one."""
        evidence, carts, histories = self._evidence, None, None
        if all(len(query.items) for query in queries):
            carts = incidence((query.items for query in queries), len(evidence.shop.catalogue))
        customers = [query.customer for query in queries]
        if None not in customers and evidence.has_history[np.array(customers)].all():
            histories = evidence.histories(np.array(customers))
        return carts, histories

    def _clues(self, carts: Sparse | None, histories: Histories | None) -> Clues:
        evidence = self._evidence
        clues = evidence.of_bundles | ({} if carts is None else evidence.of_carts(carts))
        if histories is None:
            return clues
        clues["again"] = histories.bought.toarray() * evidence.bought_again
        if self._audience:
            return clues | self._audience.of_customers(histories)
        return clues | evidence.of_customers(histories) | evidence.of_company(histories.products)

    def _blend(self, clues: Clues, shape: tuple[int, int]) -> Floats:
        """The network's score if its clues are there, plus fixed weights on the other clues."""
        scores, rest = np.zeros(shape, np.float32), dict(clues)
        if self._network and all(name in clues for name in self._network.names):
            table = np.empty((len(self._network.names), *shape), np.float32)
            for row, name in zip(table, self._network.names, strict=True):
                row[:] = rest.pop(name)
            scores += self._network(table.reshape(len(table), -1).T).reshape(shape)
        for name, clue in rest.items():
            scores += shipped_weights()[name] * clue
        return scores

    def _recommend(
        self, queries: Sequence[Query], k: int, candidates: Indices, unknown: bool = False
    ) -> Iterator[list[Recommendation]]:
        evidence = self._evidence
        carts, histories = self._shoppers(queries)
        with self._threads():
            clues = self._clues(carts, histories)
            scores = self._blend(clues, (len(queries), len(evidence.sizes)))
        if carts is not None:
            scores[clues["cart_share"] >= 1] = -np.inf
        if histories is not None:
            scores[(histories.bought.toarray() > 0) & ~evidence.bought_again] = -np.inf
        chosen = [candidates[top_k(row, k)] for row in scores[:, candidates]]
        rows = np.repeat(np.arange(len(chosen)), [len(bundles) for bundles in chosen])
        gains = iter(self._gains(clues, scores.shape, (rows, np.concatenate(chosen))))
        for row, bundles in enumerate(chosen):
            shopper = Shopper.of(row, carts, histories)
            yield [
                Recommendation(
                    evidence.shop.bundles[bundle],
                    float(scores[row, bundle]),
                    self._reasons.best(shopper, bundle, next(gains), unknown),
                )
                for bundle in bundles.tolist()
            ]

    def _gains(
        self, clues: Clues, shape: tuple[int, int], cells: tuple[Indices, Indices]
    ) -> list[list[float]]:
        """For each cell, what each family of clues adds to its score beyond an average bundle's."""
        if not len(cells[0]):
            return []
        families = list(self._reasons.families)
        trials = {}
        for name, own in picked(clues, shape, cells).items():
            usual = np.broadcast_to(clues[name].mean(axis=-1), shape[0])[cells[0]]
            left_out = np.array([False, *(name in family for family in families)])
            trials[name] = np.where(left_out[:, None], usual, own)
        scores = self._blend(trials, (len(families) + 1, len(cells[0])))
        return (scores[0] - scores[1:]).T.tolist()
