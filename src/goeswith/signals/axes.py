"""Fewer dimensions for title vectors."""

import numpy as np

from goeswith.data import Floats


def principal_axes(vectors: Floats, most: int) -> Floats:
    """The directions in which the vectors are longest, longest first."""
    precise = vectors.astype(np.float64)
    lengths, axes = np.linalg.eigh(precise.T @ precise)
    return axes[:, lengths > 1e-4][:, ::-1][:, :most].astype(np.float32)
