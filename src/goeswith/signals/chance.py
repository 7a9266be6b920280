"""How often products would meet in an order by chance alone."""

import numpy as np

from goeswith.data import Floats


def chance_of_joining(other_lines: Floats, share: Floats, share_taken: Floats) -> Floats:
    """How many of the orders that hold some products would hold one more by chance.

    Each of their `other_lines` is taken to be a draw from the rest of the catalogue, in which the
    newcomer has `share` of all lines. So big orders and best-sellers both raise the bar.
    """
    return other_lines * share / np.maximum(1 - share_taken, 1e-9)
