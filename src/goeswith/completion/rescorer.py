"""A second look at a cart's best candidates, learned from the shop's own labelled bundles."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from goeswith.completion.analogy import Analogy
from goeswith.completion.blend import Blend
from goeswith.completion.links import LEAST_WEIGHT
from goeswith.completion.training import CASES_PER_STEP, Case
from goeswith.data import Floats, Indices, State, top_k

LEAST_DRILLS = 400
_FINALISTS = 80
_MOST_CASES = 1000
# A few thousand cases teach noisily, so several networks vote and their say is cut.
_NETWORKS, _SAY = 5, 0.7
_STEPS, _RATE = 200, 0.01


class Drill(NamedTuple):
    features: Floats  # features by a cart's finalists
    hidden: int  # the place among them of the product that the cart lacks


@dataclass(frozen=True, eq=False)
class Rescorer:
    """Links judge a pair at a time. This weighs each finalist against the cart as a whole."""

    analogy: Analogy
    centre: Floats
    spread: Floats
    networks: Sequence[Blend]

    @classmethod
    def learned(cls, analogy: Analogy, drills: Sequence[Drill], rng: np.random.Generator) -> Self:
        seen = np.concatenate([drill.features for drill in drills], axis=1)
        centre, spread = seen.mean(axis=1, keepdims=True), seen.std(axis=1, keepdims=True) + 0.01
        centre[0], spread[0] = 0, 1  # the first score, which a network corrects

        def gradients(network: Blend) -> list[Floats]:
            """Of minus the log of the hidden product's share among the finalists."""
            drawn = [drills[at] for at in rng.integers(len(drills), size=CASES_PER_STEP)]
            sizes = np.array([drill.features.shape[1] for drill in drawn])
            starts = sizes.cumsum() - sizes
            features = np.concatenate([drill.features for drill in drawn], axis=1)
            activations = network.activations((features - centre) / spread)
            slopes = np.exp(activations[-1][0].clip(-30, 30))
            slopes /= np.add.reduceat(slopes, starts).repeat(sizes)
            slopes[starts + [drill.hidden for drill in drawn]] -= 1
            return network.gradients(activations, slopes / len(drawn))

        untrained = (Blend.untrained(len(seen), rng) for _ in range(_NETWORKS))
        networks = [network.descended(gradients, _STEPS, _RATE) for network in untrained]
        return cls(analogy, centre, spread, networks)

    def state(self) -> State:
        layers = [network.layers for network in self.networks]
        return vars(self) | {"analogy": vars(self.analogy), "networks": layers}

    @classmethod
    def restore(cls, state: State) -> Self:
        networks = list(map(Blend, state["networks"]))
        return cls(Analogy(**state["analogy"]), state["centre"], state["spread"], networks)

    def reorder(self, cart: Indices, totals: Floats, settled: Indices) -> None:
        """The finalists that are not `settled` trade scores, so every scale stays as it was."""
        if len(items := _finalists(totals)) < 2:
            return
        features = (_features(self.analogy, cart, items, totals) - self.centre) / self.spread
        votes = np.mean([network.activations(features)[-1][0] for network in self.networks], axis=0)
        movable = ~np.isin(items, settled)
        items, second = items[movable], (_SAY * votes + (1 - _SAY) * features[0])[movable]
        totals[items[np.argsort(-second, kind="stable")]] = totals[items]


def drills(
    analogy: Analogy, tied: Callable[[Indices], Floats], cases: Sequence[Case]
) -> Iterator[Drill]:
    """`tied` gives a cart's first scores. Neither it nor `analogy` may have met the cases."""
    for cart, hidden in cases[:: len(cases) // _MOST_CASES + 1]:
        totals = tied(cart)
        if hidden in (items := _finalists(totals)):
            yield Drill(_features(analogy, cart, items, totals), int(np.argmax(items == hidden)))


def _finalists(totals: Floats) -> Indices:
    """Best first."""
    (tied,) = (totals > LEAST_WEIGHT / 2).nonzero()
    return tied[top_k(totals[tied], _FINALISTS)]


def _features(analogy: Analogy, cart: Indices, items: Indices, totals: Floats) -> Floats:
    first, size = np.log(totals[items] / totals[items[0]]), np.full(len(items), np.log(len(cart)))
    return np.vstack([first, size, analogy.features(cart, items)], dtype=np.float32)
