"""Word and letter-trigram TF-IDF."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse

from goeswith.data import Floats, Sparse, incidence


def trigrams(word: str) -> list[str]:
    padded = f" {word} "
    return [padded[start : start + 3] for start in range(len(word))]


def term_matrix(documents: Iterable[Sequence[str]]) -> tuple[Sparse, list[str]]:
    """Documents by terms, 0 or 1, and the terms in column order."""
    columns: dict[str, int] = {}
    rows = [[columns.setdefault(term, len(columns)) for term in terms] for terms in documents]
    return incidence(rows, len(columns)), list(columns)


def tfidf(counts: Sparse) -> Sparse:
    """Weigh terms by rarity and scale rows to unit length, so that dot products are cosines."""
    documents = np.bincount(counts.indices, minlength=counts.shape[1])
    rarity = np.log((1 + counts.shape[0]) / (1 + documents)) + 1
    weights = sparse.csr_array(counts, dtype=np.float32, copy=True)
    weights.sort_indices()
    weights.data = ((1 + np.log(weights.data)) * rarity[weights.indices]).astype(np.float32)
    weights.data /= np.repeat(np.sqrt(weights.power(2).sum(axis=1)), np.diff(weights.indptr))
    return weights


def unit_rows(vectors: Floats) -> Floats:
    """Scale each row to unit length; rows of zeros stay so."""
    return vectors / np.maximum(np.sqrt(np.vecdot(vectors, vectors)), 1e-12)[..., None]
