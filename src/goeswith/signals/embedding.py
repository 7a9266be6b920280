"""Title vectors as the tasks compare them: on one scale for any encoder, and fitted to the shop."""

import numpy as np

from goeswith.data import Floats, Sparse
from goeswith.signals.titles import TitleSignals
from goeswith.text.tfidf import unit_rows

WIDTH, CANONICAL_WIDTH = 128, 48
# In a small catalogue, these unrelated titles show what any two vectors of the encoder share.
_ANCHORS = (
    *("Garden hose", "Violin strings", "Puppy kibble", "Red lipstick", "Mountain bike tyre"),
    *("Oak bookshelf", "Ballpoint pen", "Cordless drill", "Jigsaw puzzle", "Engine oil"),
    *("Bath towel", "Crime novel", "Frying pan", "Golf balls", "Cough syrup", "Nappies"),
    *("Laser printer", "Wool socks", "Tinned tomatoes", "Aquarium filter", "Birthday card"),
    *("Fishing rod", "Wedding ring", "Smoke alarm"),
)
_SHRINKAGE_PRODUCTS = 500  # baskets over fewer products than this teach next to nothing


def embed(titles: TitleSignals, baskets: Sparse) -> Floats:
    """Centred vectors on their principal axes, after within-class covariance normalisation.

    Where a basket mixes flavours and keeps to a brand, flavour comes to count for less than brand.
    """
    vectors = titles.vectors
    if not len(titles.encoded):
        return vectors
    sample = np.vstack([vectors[titles.encoded], titles.encoder.encode(_ANCHORS)])
    centre, sizes = sample.mean(axis=0), np.diff(baskets.indptr)
    apart = vectors[baskets.indices]
    apart -= (baskets @ vectors / sizes[:, None].astype(np.float32)).repeat(sizes, axis=0)
    spreads, directions = np.linalg.eigh(apart.T @ apart)
    seen = len(np.unique(baskets.indices))
    trust = (seen / (seen + _SHRINKAGE_PRODUCTS)) ** 2 / max(spreads.mean(), 1e-9)
    shrink = (directions / np.sqrt(1 + trust * spreads.clip(0))).astype(np.float32)
    sample = unit_rows((sample - centre) @ shrink)
    axes = shrink @ np.linalg.eigh(sample.T @ sample)[1][:, ::-1][:, :WIDTH]
    return unit_rows(vectors @ axes - centre @ axes) * titles.titled[:, None]


def canonical_variates(vectors: Floats, pairs: Sparse) -> Floats:
    """Unit rows on the axes of canonical correlation between paired products. Few pairs give 0."""
    weights = pairs.sum(axis=1)
    (seen,) = (weights > 1e-3).nonzero()
    if len(seen) < _SHRINKAGE_PRODUCTS:
        return np.zeros((len(vectors), 1), np.float32)
    shares = weights[seen] / weights.sum()
    centre = shares @ vectors[seen]
    paired = vectors[seen] - centre
    within = paired.T * shares @ paired + 0.004 * np.eye(len(centre))
    between = paired.T @ (pairs[seen][:, seen] @ paired) / weights.sum()
    whitening = np.linalg.inv(np.linalg.cholesky(within)).T
    correlations, axes = np.linalg.eigh(whitening.T @ between @ whitening)
    axes = (whitening @ axes * correlations.clip(0) ** 0.7)[:, -CANONICAL_WIDTH:].astype(np.float32)
    return unit_rows(vectors @ axes - centre @ axes)
