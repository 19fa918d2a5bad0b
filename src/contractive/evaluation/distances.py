"""Euclidean distances between two large sets of examples, in bounded memory."""

from collections.abc import Iterator

import torch
from torch import Generator, Tensor

from contractive.numerics.products import product
from contractive.numerics.random import shuffled

_DISTANCES_PER_BLOCK = 2**22
_LEAST_BLOCK = 64
_NARROW = 32


def squared_distances(points: Tensor, others: Tensor) -> Iterator[Tensor]:
    """‖xᵢ - yⱼ‖², (block, others), for one block of points after another."""
    # ‖x‖² - 2xᵀy + ‖y‖² cancels badly where neighbours are much nearer than the origin is. So
    # the origin moves to the data, and few dimensions, where they are very near, get float64.
    centre = others.mean(0).double() if others.shape[1] <= _NARROW else others.mean(0)
    extended = centre.new_ones(len(others), len(centre) + 2)  # rows of (y, 1, ‖y‖²)
    moved = torch.sub(others, centre, out=extended[:, :-2])
    extended[:, -1] = torch.linalg.vector_norm(moved, dim=1).square()
    for block in points.split(max(_LEAST_BLOCK, _DISTANCES_PER_BLOCK // len(others))):
        centred = block - centre
        norms = centred.square().sum(1, keepdim=True)
        # One product adds all three terms, which saves two passes over its large result.
        factor = torch.cat([-2 * centred, norms, torch.ones_like(norms)], 1)
        yield product(factor, extended).clamp_(min=0)


def nearest(points: Tensor, others: Tensor) -> Tensor:
    """The index of each point's nearest example of `others`."""
    return _joined((block.min(1).indices for block in squared_distances(points, others)), points)


def nearest_few(points: Tensor, others: Tensor, count: int) -> Tensor:
    """The indices of each point's `count` nearest examples, (n, count), the nearest first."""
    blocks = squared_distances(points, others)
    return _joined((block.topk(count, largest=False).indices for block in blocks), points)


def _joined(indices: Iterator[Tensor], points: Tensor) -> Tensor:
    # As Python's integers: small tensors kept between the blocks can pin gigabytes of freed heap.
    return torch.tensor(
        [example for block in indices for example in block.tolist()], device=points.device
    )


def k_means(examples: Tensor, count: int, generator: Generator, iterations: int) -> Tensor:
    """Centres (count, d), by Lloyd's algorithm from randomly chosen examples."""
    centres = examples[shuffled(len(examples), generator)[:count]]
    for _ in range(iterations):
        cluster = nearest(examples, centres)
        sizes = cluster.bincount(minlength=len(centres))[:, None]
        sums = torch.zeros_like(centres).index_add_(0, cluster, examples)
        centres = torch.where(sizes > 0, sums / sizes, centres)
    return centres
