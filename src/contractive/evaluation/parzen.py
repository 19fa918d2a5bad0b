"""Log-likelihood under a Parzen window: an equal mixture of Gaussians, one on each sample."""

import math
from collections.abc import Iterable, Iterator

import torch
from scipy.optimize import minimize_scalar
from torch import Tensor

from contractive.errors import UserError
from contractive.evaluation.distances import squared_distances
from contractive.numerics.random import subsample

VALIDATION_POINTS = 1000  # the bandwidth is one number, which this many points fix to under 1%
_MOST_DISTANCES = 5 * 10**7  # kept for the search, unless that would leave under half the points
_SAMPLES_PER_PART = 10_000
_CACHED = 2**17

Block = tuple[
    Tensor, Tensor
]  # each point's least squared distance, and by how much each exceeds it


def log_likelihood(samples: Tensor, points: Tensor, bandwidth: float) -> Tensor:
    """log 1/m Σⱼ N(x; sⱼ, w²I) for each point x: samples (m, d) and points (n, d) to (n,)."""
    return _log_density(_parts(samples, points), len(samples), bandwidth, points.shape[1])


def best_bandwidth(samples: Tensor, points: Tensor) -> tuple[float, float]:
    """The bandwidth that maximises the points' mean log-likelihood, and that maximum.

    At a maximum, w²d is a weighted mean of the squared distances, with more weight on the
    nearer samples. So it lies between the nearest's and the plain mean, whatever the data's scale.
    """
    affordable = max(VALIDATION_POINTS // 2, _MOST_DISTANCES // len(samples))
    points, width = subsample(points, min(VALIDATION_POINTS, affordable)), points.shape[1]
    parts = [list(blocks) for blocks in _parts(samples, points)]
    nearest = torch.stack([torch.cat([least for least, _ in blocks]) for blocks in parts])
    low = float(nearest.amin(0).mean())
    high = max(float(least.mean() + excess.mean()) for blocks in parts for least, excess in blocks)
    if low <= 10 * torch.finfo(nearest.dtype).eps * high:
        raise UserError("the validation examples are among the samples, so no bandwidth is best")

    def loss(log_bandwidth: float) -> float:
        return -float(_log_density(parts, len(samples), math.exp(log_bandwidth), width).mean())

    bounds = math.log(low / width) / 2 - 0.01, math.log(high / width) / 2 + 0.01
    best = minimize_scalar(loss, bounds=bounds, method="bounded", options={"xatol": 2e-3})
    return math.exp(best.x), -float(best.fun)


def _parts(samples: Tensor, points: Tensor) -> Iterator[Iterator[Block]]:
    """For each part of the samples, one block of the points after another."""
    for part in samples.split(_SAMPLES_PER_PART):
        yield map(_block, squared_distances(points, part))


def _block(distances: Tensor) -> Block:
    nearest = distances.amin(1)
    return nearest, distances.sub_(nearest[:, None])


def _log_density(
    parts: Iterable[Iterable[Block]], count: int, bandwidth: float, width: int
) -> Tensor:
    scale = -0.5 / bandwidth**2

    def log_sum(nearest: Tensor, excess: Tensor) -> Tensor:
        # Terms under e⁻⁸⁰ add nothing, and would become denormal numbers, which are slow. A few
        # rows at a time stay in the processor's cache through all four passes.
        sums = [
            (rows * scale).clamp_(min=-80).exp_().sum(1)
            for rows in excess.split(_CACHED // excess.shape[1])
        ]
        return torch.cat(sums).double().log() + scale * nearest.double()

    logs = torch.stack([torch.cat([log_sum(*block) for block in blocks]) for blocks in parts])
    return logs.logsumexp(0) - math.log(count) - width / 2 * math.log(2 * math.pi * bandwidth**2)
