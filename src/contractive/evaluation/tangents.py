"""The leading tangents of a stack's manifold: the first right singular vectors of its Jacobian."""

import torch
from torch import Generator, Tensor

from contractive.models.stack import Stack, slope
from contractive.tensors import normal, product

_EXTRA_DIRECTIONS = 20
_ITERATIONS = 8
_BLOCK = 64


def tangents(
    stack: Stack, points: Tensor, count: int, generator: Generator
) -> tuple[Tensor, Tensor]:
    """Unit tangents (n, count, d) and their singular values (n, count), largest first."""
    found = [_subspace_iteration(stack, block, count, generator) for block in points.split(_BLOCK)]
    directions, values = zip(*found, strict=True)
    return torch.cat(directions), torch.cat(values)


def _subspace_iteration(
    stack: Stack, points: Tensor, count: int, generator: Generator
) -> tuple[Tensor, Tensor]:
    """Multiply a few more directions than are wanted by JᵀJ, over and over, without building J."""
    slopes = [slope(code)[:, None] for code in stack.codes(points)]
    layers = list(zip(stack.layers, slopes, strict=True))

    def push(directions: Tensor) -> Tensor:
        for layer, scale in layers:
            directions = _each(directions, layer.weight) * scale
        return directions

    def pull(changes: Tensor) -> Tensor:
        for layer, scale in reversed(layers):
            changes = _each(changes * scale, layer.weight.T)
        return changes

    size = min(count + _EXTRA_DIRECTIONS, stack.width)
    basis = normal((len(points), size, stack.width), generator)
    for _ in range(_ITERATIONS):
        basis = torch.linalg.qr(pull(push(basis)).mT).Q.mT
    rotation, values, _ = torch.linalg.svd(push(basis), full_matrices=False)
    return (rotation.mT @ basis)[:, :count], values[:, :count]


def _each(vectors: Tensor, matrix: Tensor) -> Tensor:
    return product(vectors.flatten(0, 1), matrix).unflatten(0, vectors.shape[:2])
