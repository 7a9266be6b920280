"""Title vectors as detection uses them: on one scale for any encoder, and rid of detail."""

from functools import cached_property

import numpy as np

from goeswith.data import Floats, Indices
from goeswith.signals import TitleSignals
from goeswith.signals.axes import principal_axes
from goeswith.text.tfidf import unit_rows

# What these unrelated titles share is the encoder's own bias. Their mean vector is taken off every
# title's, which puts the cosines of any encoder on one scale.
_ANCHORS = (
    *("Garden hose", "Violin strings", "Puppy kibble", "Red lipstick", "Mountain bike tyre"),
    *("Oak bookshelf", "Ballpoint pen", "Cordless drill", "Jigsaw puzzle", "Engine oil"),
    *("Bath towel", "Crime novel", "Frying pan", "Golf balls", "Cough syrup", "Nappies"),
    *("Laser printer", "Wool socks", "Tinned tomatoes", "Aquarium filter", "Birthday card"),
    *("Fishing rod", "Wedding ring", "Smoke alarm"),
)
# A title is compared with at most this many others, and blended with one in so many of them.
REFERENCE_TITLES = 3072
TITLES_PER_NEIGHBOUR = 128
_SEARCH_DIMENSIONS = 96
_NEAR, _VERY_NEAR = 0.3, 0.45  # cosines


def encoder_centre(titles: TitleSignals) -> Floats:
    """The mean vector of the anchors. A shop without titles never opens its encoder."""
    if not titles.titled.any():
        return np.zeros(titles.vectors.shape[1], np.float32)
    return titles.encoder.encode(_ANCHORS).mean(axis=0)


class Gists:
    def __init__(self, titles: TitleSignals, centre: Floats, blend: bool = True) -> None:
        self._titles = titles
        self._centre = centre
        self.neighbours = len(self.sample(REFERENCE_TITLES)) // TITLES_PER_NEIGHBOUR if blend else 0

    def sample(self, most: int) -> Indices:
        """Products with titles, evenly spread over the catalogue."""
        titled = np.flatnonzero(self._titles.titled)
        return titled[np.linspace(0, len(titled) - 1, min(len(titled), most)).astype(int)]

    def vectors(self, items: Indices) -> Floats:
        centred = self._titles.vectors[items] - self._centre
        return unit_rows(centred) * self._titles.titled[items, None]

    def blended(self, vectors: Floats) -> Floats:
        """Brands, sizes and codes cancel out among neighbours, which leaves the kind of thing."""
        if not self.neighbours:
            return vectors
        references, axes, places = self._index
        order = np.argpartition(vectors @ axes @ places, -self.neighbours)
        nearest = references[order[:, -self.neighbours :]]
        cosines = np.vecdot(nearest, vectors[:, None])
        pulls = ((cosines - _NEAR) / (_VERY_NEAR - _NEAR)).clip(0, 1)
        return unit_rows(vectors + (pulls[:, None] @ nearest)[:, 0])

    @cached_property
    def _index(self) -> tuple[Floats, Floats, Floats]:
        """The references, and their places on few enough axes to stay in the processor's cache."""
        references = self.vectors(self.sample(REFERENCE_TITLES))
        axes = principal_axes(references, _SEARCH_DIMENSIONS)
        return references, axes, axes.T @ references.T
