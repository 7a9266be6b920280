"""The one test that decides whether orders back a set of products."""

import numpy as np

from goeswith.data import Floats, Indices, Mask, Sparse

MIN_VOICES = 3
MIN_LIFT = 1.5
# How many of a shop's pairs may pass by luck, by its number of products. Among few products a
# pair's own orders raise its chance, which already makes the test stricter than it says.
CATALOGUE_SIZES, FALSE_PAIRS = (15, 60), (0.4, 0.05)


def luck_allowed(counts: Indices) -> float:
    """The largest p-value that counts, given how many pairs of products could have been tried."""
    products = np.count_nonzero(counts >= MIN_VOICES)
    pairs = max(products * (products - 1) / 2, 50)
    return float(np.interp(products, CATALOGUE_SIZES, FALSE_PAIRS) / pairs)


def beyond_chance(
    voices: Floats, repeats: Floats | float, chance: Floats, possible: Floats, luck: float
) -> Mask:
    """Whether so many voices, with `repeats` orders each, are too many to be luck.

    `chance` of the `possible` orders would hold the set anyway.
    """
    from scipy.special import betainc  # a quarter of a second that most questions don't need

    passed = (voices >= MIN_VOICES) & (voices * repeats >= MIN_LIFT * chance)
    seen, trials = voices[passed], (possible / repeats)[passed]
    rate = np.minimum(chance / np.maximum(possible, 1), 1)[passed]
    passed[passed] = betainc(seen, np.maximum(trials - seen, 0) + 1, rate) <= luck
    return passed


def count_voices(holding: Sparse, voices: Indices) -> tuple[Sparse, Floats]:
    """From sets by orders, keep each voice's latest order, and give the usual orders a voice.

    That is a harmonic mean, which one wholesaler among many customers hardly moves.
    """
    sets = holding.shape[0]
    rows = np.repeat(np.arange(sets), np.diff(holding.indptr))
    keys = rows * (voices.max(initial=0) + 1) + voices[holding.indices]
    _, from_end, orders = np.unique(keys[::-1], return_index=True, return_counts=True)
    latest = len(keys) - 1 - from_end
    kept = holding.copy()
    kept.data[:] = 0
    kept.data[latest] = 1
    kept.eliminate_zeros()
    inverse = np.bincount(rows[latest], 1 / orders, sets)
    return kept, np.maximum(np.diff(kept.indptr) / np.maximum(inverse, 1e-9), 1)
