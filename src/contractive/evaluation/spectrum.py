"""The singular values of a stack's Jacobian."""

from collections.abc import Sequence

import torch
from torch import Tensor

from contractive.models.stack import Stack


def jacobian(stack: Stack, point: Tensor) -> Tensor:
    """J at one point (d,), as a (k, d) matrix in float64, where saturated units keep a slope."""
    point, matrix = point.double(), None
    for layer in stack.layers:
        weight = layer.weight.double()
        logits = weight @ point + layer.hidden_bias
        point = logits.sigmoid()
        factor = (point * (-logits).sigmoid())[:, None] * weight
        matrix = factor if matrix is None else factor @ matrix
    assert matrix is not None
    return matrix


def numerical_rank(matrix: Tensor, precisions: Sequence[torch.dtype]) -> list[int]:
    """In each precision, its singular values over ε · its longer side · the largest of them."""
    values = torch.linalg.svdvals(matrix)
    scale = max(matrix.shape) * values.max()
    return [int((values > torch.finfo(own).eps * scale).sum()) for own in precisions]


def effective_dimension(singular_values: Tensor) -> Tensor:
    """(Σ s²)² / Σ s⁴, which is m for m equal values and zeros elsewhere; (n, r) to (n,)."""
    squares = singular_values.square()
    return squares.sum(1).square() / squares.square().sum(1)


def saturated_share(code: Tensor) -> Tensor:
    """The share of units within 0.05 of 0 or 1; (n, k) to (n,)."""
    return ((code - 0.5).abs() > 0.45).double().mean(1)
