"""What detection learns, and the sets of it that ship with goeswith."""

from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from goeswith.data import Floats, State
from goeswith.detection.affinity import Affinity
from goeswith.detection.carts import Cart
from goeswith.detection.network import Network, sigmoid
from goeswith.signals.pairs import pairs_of

# The weights for any other encoder were trained with MiniLM, but look at no single coordinate.
ANY_ENCODER = "any"
SHIPPED = ("minilm", "lexical", ANY_ENCODER)
_DOUBT = 0.01  # no pair is surer than this, either way


class Weights(NamedTuple):
    centre: Floats  # of the encoder that they were learned with
    affinities: list[Affinity]
    pairs: Network  # adds to the logit that two products share a bundle
    sets: Network  # adds to the logit that a candidate is exactly a bundle

    def pair_logits(self, cart: Cart) -> Floats:
        first, second = pairs_of(len(cart.gists))
        scores = []
        for affinity in self.affinities:
            places = affinity.places(cart.gists)
            scores.append((places * affinity.signs @ places.T)[first, second])
        return self.pairs(np.column_stack([cart.titles, cart.company, *scores]))

    def state(self) -> State:
        """Arrays only, under flat names."""
        parts = {"pairs": self.pairs, "sets": self.sets}
        parts |= {f"affinity{n}": affinity for n, affinity in enumerate(self.affinities)}
        return {"centre": self.centre} | {
            f"{name}.{field}": np.asarray(value)
            for name, part in parts.items()
            for field, value in part._asdict().items()
        }

    @classmethod
    def restore(cls, state: State) -> "Weights":
        def part(name: str, kind: Any) -> Any:
            return kind(*(state[f"{name}.{field}"] for field in kind._fields))

        count = sum(name.endswith(".axes") for name in state)
        affinities = [part(f"affinity{n}", Affinity) for n in range(count)]
        return cls(state["centre"], affinities, part("pairs", Network), part("sets", Network))


def first_logits(base: Weights, cart: Cart) -> Floats:
    """The logit of each pair before a shop's labels: titles, orders or bundles may each join it."""
    apart = sigmoid(-base.pair_logits(cart)) * (1 - cart.company).prod(axis=1)
    apart = apart.clip(_DOUBT, 1 - _DOUBT)
    return np.log((1 - apart) / apart)


def probabilities(pair_logits: Floats, count: int) -> Floats:
    """For each two of so many products, the probability of one bundle; zero on the diagonal."""
    matrix = np.zeros((count, count), np.float32)
    matrix[pairs_of(count)] = sigmoid(pair_logits).clip(_DOUBT, 1 - _DOUBT)
    return matrix + matrix.T


def shipped_weights(centre: Floats) -> Weights:
    """The weights for the encoder with this centre, under whatever name it was opened."""
    for name in SHIPPED[:-1]:
        known = _read(name).centre
        if known.shape == centre.shape and np.linalg.norm(known - centre) < 0.25 * np.linalg.norm(
            known
        ):
            return _read(name)
    return _read(ANY_ENCODER)


@cache
def _read(name: str) -> Weights:
    with files(__package__).joinpath("shipped", f"{name}.npz").open("rb") as file:
        return Weights.restore(dict(np.load(file)))
