"""How samples compare with real examples: on a judge's features, and in distance to the training set."""

import torch
from torch import Tensor

from contractive.evaluation.distances import nearest, squared_distances
from contractive.numerics.random import subsample

_NEIGHBOURS = 3
_MANIFOLD_POINTS = 2000
_COPYING_POINTS = 300


def frechet_distance(real: Tensor, drawn: Tensor) -> float:
    """‖μ₁ - μ₂‖² + tr(C₁ + C₂ - 2(C₁C₂)^½), between Gaussians fitted to two sets of features."""
    real, drawn = real.double(), drawn.double()
    first, second = torch.atleast_2d(real.T.cov(), drawn.T.cov())
    values, vectors = torch.linalg.eigh(first)
    root = vectors * values.clamp(min=0).sqrt()
    cross = torch.linalg.eigvalsh(root.T @ second @ root).clamp(min=0).sqrt().sum()
    shift = (real.mean(0) - drawn.mean(0)).square().sum()
    return float(shift + first.trace() + second.trace() - 2 * cross)


def precision_and_recall(real: Tensor, drawn: Tensor) -> tuple[float, float]:
    """The share of drawn examples on the real manifold, and of real examples on the drawn one.

    A manifold is the union of balls that reach each example's third neighbour (Kynkäänniemi et al.,
    2019). The two sets are thinned to one size, as that decides the radii.
    """
    count = min(_MANIFOLD_POINTS, len(real), len(drawn))
    real, drawn = subsample(real, count), subsample(drawn, count)
    return _share_covered(drawn, real), _share_covered(real, drawn)


def _share_covered(points: Tensor, manifold: Tensor) -> float:
    within = torch.cat(list(squared_distances(manifold, manifold)))
    radii = within.topk(_NEIGHBOURS + 1, largest=False).values[
        :, -1
    ]  # the first is the example itself
    covered = [(block <= radii).any(1) for block in squared_distances(points, manifold)]
    return float(torch.cat(covered).double().mean())


def training_distance(samples: Tensor, train: Tensor) -> float:
    """The median distance from a sample to its nearest training example: zero for copies."""
    samples = subsample(samples, _COPYING_POINTS)
    return float((samples - train[nearest(samples, train)]).norm(dim=1).median())
