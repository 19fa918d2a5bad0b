"""The leading tangents of a stack's manifold: the first right singular vectors of its Jacobian."""

import torch
from torch import Generator, Tensor

from contractive.models.file import Model
from contractive.models.labelled import Labelled
from contractive.models.stack import Stack, slope
from contractive.numerics.products import product
from contractive.numerics.random import normal, random_generator
from contractive.settings.lecture import Tangents

_BLOCK = 64
_WORDS = 10


def tangents(
    stack: Stack, points: Tensor, count: int, generator: Generator, iterations: int = 8
) -> tuple[Tensor, Tensor]:
    """Unit tangents (n, count, d) and their singular values (n, count), largest first."""
    found = [
        _subspace_iteration(stack, block, count, generator, iterations)
        for block in points.split(_BLOCK)
    ]
    directions, values = zip(*found, strict=True)
    return torch.cat(directions), torch.cat(values)


def stored_tangents(model: Model, points: Tensor, settings: Tangents, seed: int) -> Tensor:
    """At many points, (n, count, d), in the precision of training. As float16, MNIST's fill 1.4 GB."""
    stack, count = model.as_trained(points.device), min(settings.count, points.shape[1])
    generator = random_generator(seed, "tangents", points.device)
    found = points.new_empty((len(points), count, points.shape[1]), dtype=torch.float16)
    for block, target in zip(points.split(_BLOCK), found.split(_BLOCK), strict=True):
        target[:] = _subspace_iteration(stack, block, count, generator, settings.iterations)[0]
    return found


def topical_share(directions: Tensor, topics: Tensor, train: Labelled) -> Tensor:
    """How well tangents (n, count, d) keep to their documents' `topics`, (n,).

    It is the mean of P(topic | word), over the words that each tangent changes most.
    """
    counts = train.examples.new_zeros(
        int(max(train.labels.max(), topics.max())) + 1, directions.shape[2]
    )
    counts.index_add_(0, train.labels, train.examples)
    words = directions.abs().topk(min(_WORDS, directions.shape[2])).indices.flatten(1)
    return (counts / counts.sum(0).clamp(min=1))[topics].gather(1, words).mean(1)


def captured_share(directions: Tensor, moves: Tensor) -> Tensor:
    """‖Um‖² / ‖m‖²: how much of each move (n, d) lies along orthonormal U, (n, count, d)."""
    return (directions @ moves[..., None]).square().sum((1, 2)) / moves.square().sum(1)


def _subspace_iteration(
    stack: Stack, points: Tensor, count: int, generator: Generator, iterations: int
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

    basis = normal((len(points), min(2 * count + 2, stack.width), stack.width), generator)
    for _ in range(iterations):
        basis = torch.linalg.qr(pull(push(basis)).mT).Q.mT
    changes = push(basis).double()
    squares, rotation = torch.linalg.eigh(changes @ changes.mT)  # a third of an SVD's time
    leading = rotation.mT.flip(1)[:, :count].to(basis.dtype)
    return leading @ basis, squares.flip(1)[:, :count].clamp(min=0).sqrt().to(basis.dtype)


def _each(vectors: Tensor, matrix: Tensor) -> Tensor:
    return product(vectors.flatten(0, 1), matrix).unflatten(0, vectors.shape[:2])
