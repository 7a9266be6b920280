"""What detection learns: weights for any shop, and one shop's correction to them."""

import json
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from goeswith.data import Floats, State
from goeswith.detection.affinity import Affinity
from goeswith.detection.carts import Cart
from goeswith.detection.network import Network, sigmoid
from goeswith.signals.pairs import pairs_of
from goeswith.text.encoders import LEXICAL

_DOUBT = 0.01  # no pair is surer than this, either way


class Weights(NamedTuple):
    """They look at no single coordinate of a title's vector, so they suit any trade."""

    pairs: Network  # the logit that two products share a bundle, by their titles
    sets: Network  # the logit that a candidate is exactly a bundle

    def state(self) -> State:
        return {"pairs": list(self.pairs), "sets": list(self.sets)}

    @classmethod
    def restore(cls, state: State) -> "Weights":
        return cls(Network.restore(state["pairs"]), Network.restore(state["sets"]))


class Correction(NamedTuple):
    """What one shop's labels add to the logits of the weights."""

    affinities: list[Affinity]
    networks: Weights

    def pair_logits(self, cart: Cart) -> Floats:
        pairs = pairs_of(len(cart.gists))
        scores = [affinity.among(cart.gists)[pairs] for affinity in self.affinities]
        return self.networks.pairs(np.column_stack([cart.titles, cart.company, *scores]))

    def state(self) -> State:
        return {"affinities": list(map(list, self.affinities)), **self.networks.state()}

    @classmethod
    def restore(cls, state: State) -> "Correction":
        return cls([Affinity(*fields) for fields in state["affinities"]], Weights.restore(state))


def pair_logits(by_titles: Network, cart: Cart) -> Floats:
    """Like titles, a rare use, orders and the shop's bundles can each join a pair alone."""
    # The labelled carts come from one trade each, so they cannot teach what is unrelated, nor
    # how much a shared use means where the catalogue is wide.
    alike = sigmoid(by_titles(cart.titles)) * cart.related
    apart = (1 - alike) * (1 - cart.rare_use) * (1 - cart.company).prod(axis=1)
    apart = apart.clip(_DOUBT, 1 - _DOUBT)
    return np.log((1 - apart) / apart)


def probabilities(logits: Floats, count: int) -> Floats:
    """For each two of so many products, the probability of one bundle; zero on the diagonal."""
    matrix = np.zeros((count, count), np.float32)
    matrix[pairs_of(count)] = sigmoid(logits).clip(_DOUBT, 1 - _DOUBT)
    return matrix + matrix.T


def shipped_file(encoder: str) -> str:
    """Every sentence encoder shares one file, since its cosines are put on one scale."""
    return "lexical.json" if encoder == LEXICAL else "sentence.json"


@cache
def shipped_weights(encoder: str) -> Weights:
    file = files(__package__).joinpath("shipped", shipped_file(encoder))
    return Weights.restore(json.loads(file.read_bytes()))
