"""The singular values of a stack's Jacobian."""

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


def gram_rank(singular_values: Tensor, units: int, precision: torch.dtype) -> int:
    """The numerical rank of JJᵀ (units, units): its eigenvalues over units · ε · the largest."""
    eigenvalues = singular_values.square()
    return int((eigenvalues > units * torch.finfo(precision).eps * eigenvalues.max()).sum())
