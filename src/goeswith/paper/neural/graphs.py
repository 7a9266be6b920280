"""Multiplying vectors by a fixed sparse matrix."""

from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from goeswith.data import Sparse
from goeswith.paper.neural.network import tensor


def normalised(adjacency: Any) -> Sparse:
    """Each edge over the root of the product of its two ends' degrees."""
    rows, columns = (np.maximum(adjacency.sum(axis=axis), 1e-8) ** -0.5 for axis in (1, 0))
    return sparse.csr_array(adjacency * rows[:, None] * columns, dtype=np.float32)


def bipartite(edges: Sparse) -> Sparse:
    return sparse.block_array([[None, edges], [edges.T, None]], format="csr")


def thinned(edges: Sparse, rate: float, rng: np.random.Generator) -> Sparse:
    """The matrix without a random share of its entries."""
    kept = edges.copy()
    kept.data *= rng.random(kept.nnz) >= rate
    kept.eliminate_zeros()
    return kept


class Graph:
    """`graph @ vectors`. The transpose is kept too, where PyTorch would make it at every step."""

    def __init__(self, matrix: Sparse) -> None:
        self.matrix = matrix
        self.forward, self.backward = _csr(matrix), _csr(matrix.T.tocsr())

    def __matmul__(self, vectors: Tensor) -> Tensor:
        return _Product.apply(self, vectors)


class _Product(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, graph: Graph, vectors: Tensor) -> Tensor:
        context.graph = graph
        return _times(graph.forward, vectors)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[None, Tensor]:
        return None, _times(context.graph.backward, gradient)


def _csr(matrix: Sparse) -> tuple[Tensor, Tensor, Tensor]:
    return (
        tensor(matrix.indices).long(),
        tensor(matrix.indptr[:-1]).long(),
        tensor(matrix.data).float(),
    )


def _times(matrix: tuple[Tensor, Tensor, Tensor], vectors: Tensor) -> Tensor:
    columns, starts, weights = matrix
    return torch.nn.functional.embedding_bag(
        columns, vectors.detach().contiguous(), starts, mode="sum", per_sample_weights=weights
    )


def unit(vectors: Tensor) -> Tensor:
    """Rows of unit length, with a backward pass that is quicker than that of `normalize`."""
    return _Unit.apply(vectors)


class _Unit(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, vectors: Tensor) -> Tensor:
        scale = 1 / vectors.norm(dim=1, keepdim=True).clamp_min(1e-12)
        context.save_for_backward(rows := vectors * scale, scale)
        return rows

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> Tensor:
        rows, scale = context.saved_tensors
        result = gradient * rows
        along = result.sum(1, keepdim=True)
        return torch.addcmul(gradient, rows, along, value=-1, out=result).mul_(scale)
