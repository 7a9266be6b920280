"""The fitted model: each product's best partners, with a weight and the grounds for it."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from goeswith.completion.blend import Blend
from goeswith.completion.shortlists import Shortlists, in_threads
from goeswith.data import Floats, Indices, Mask, State

# The kind of evidence that a link rests on most.
GROUNDLESS, ORDERS, BUNDLES, TITLE, CATEGORY = range(5)

LEAST_WEIGHT = 1e-4
_KEPT = 64
_SOFTNESS = 0.75  # below 1, so that several of a cart's products outweigh one very strong link
_BEYOND_CHANCE = 1.2
_CLOSE_IN_MEANING = 0.35
_CLOSE_IN_WORDS = 0.15


@dataclass(frozen=True, eq=False)
class Links:
    """Every array is products by partners, and a row's partners are in ascending order."""

    partners: Indices
    weights: Floats  # a usual product's add up to 1; a mere variant weighs 0
    orders: Indices  # how many hold both products
    grounds: Indices

    @classmethod
    def of(cls, shortlists: Shortlists, blend: Blend) -> Self:
        blocks = in_threads(lambda rows: _weighed(shortlists, rows, blend), shortlists.blocks())
        partners, weights, orders, grounds = map(np.concatenate, zip(*blocks, strict=True))
        weights = _balanced(partners, weights, np.exp(shortlists.popularity))
        return cls(_narrowed(partners), weights, _narrowed(orders), grounds)

    def state(self) -> State:
        return vars(self) | {"weights": self.weights.astype(np.float16)}

    @classmethod
    def restore(cls, state: State) -> Self:
        return cls(**state | {"weights": state["weights"].astype(np.float32)})

    def proven(self, cart: Indices) -> Indices:
        """The partners whose link from the cart rests on repeated orders."""
        return self.partners[cart][(self.orders[cart] > 1) & (self.grounds[cart] == ORDERS)]

    def heaviest(self, cart: Indices, items: Indices) -> tuple[Indices, Indices, Indices]:
        """Each item's heaviest link from the cart: where it starts, its ground and its orders."""
        partners = self.partners.take(cart, axis=0).ravel()
        rising = self.weights.take(cart, axis=0).ravel().argsort()
        places = np.zeros(len(self.partners), np.intp)
        places[partners.take(rising)] = rising  # the last, which is the heaviest, stays
        best = places.take(items)
        grounds = self.grounds.take(cart, axis=0).take(best) * (partners[best] == items)
        orders = self.orders.take(cart, axis=0).take(best)
        return cart[best // self.partners.shape[1]], grounds, orders


def _weighed(shortlists: Shortlists, rows: Indices, blend: Blend) -> list[NDArray[Any]]:
    features, partners = shortlists.features(rows), shortlists.partners[rows]
    orders, bundles = (shortlists.evidence[name][rows] for name in ("orders", "bundles"))
    telling = orders > _BEYOND_CHANCE * shortlists.company.expected(rows, partners)
    logs = blend.activations(features.reshape(len(features), -1))[-1].reshape(partners.shape)
    mere = shortlists.variants.mere(rows[:, None], partners, orders * telling, bundles)
    weights = np.exp(_SOFTNESS * logs.clip(-30, 30)) * ~mere
    best = np.sort(np.argsort(-weights, kind="stable")[:, :_KEPT])
    kept = partners, weights, orders, _grounds(shortlists, rows, telling)
    return [np.take_along_axis(values, best, axis=1) for values in kept]


def _balanced(partners: Indices, weights: Floats, sales: Floats) -> Floats:
    """Weights on a common scale, lowered for products that draw more links than they have sales."""

    def scaled(weights: Floats) -> Floats:
        return weights / np.float32(np.average(weights.sum(axis=1), weights=sales) or 1)

    drawn = np.bincount(partners.ravel(), (scaled(weights) * sales[:, None]).ravel(), len(sales))
    balance = np.sqrt(sales / (drawn + 0.1 * sales)).astype(np.float32)
    return scaled(weights * balance[partners]).clip(LEAST_WEIGHT, 1e4) * (weights > 0)


def _grounds(shortlists: Shortlists, rows: Indices, telling: Mask) -> Indices:
    """Repeated orders outweigh a label, which outweighs a title, which outweighs a lone order."""
    evidence = {name: values[rows] for name, values in shortlists.evidence.items()}
    alike = (evidence["vector"] > _CLOSE_IN_MEANING) | (evidence["words"] > _CLOSE_IN_WORDS)
    tests = [
        (telling & (evidence["orders"] > 1), ORDERS),
        (evidence["bundles"] > 0, BUNDLES),
        (alike, TITLE),
        (evidence["orders"] > 0, ORDERS),
        (evidence["category"] > 0, CATEGORY),
    ]
    return np.select([test for test, _ in tests], [ground for _, ground in tests]).astype(np.uint8)


def _narrowed(numbers: Floats | Indices) -> Indices:
    return numbers.astype(np.min_scalar_type(int(numbers.max(initial=0))))
