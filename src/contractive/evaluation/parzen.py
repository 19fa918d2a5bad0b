"""Log-likelihood under a Parzen window: an equal mixture of Gaussians, one on each sample."""

import math

import torch
from scipy.optimize import minimize_scalar
from torch import Tensor

from contractive.errors import UserError
from contractive.evaluation.distances import squared_distances
from contractive.tensors import thin

VALIDATION_POINTS = 1000  # the bandwidth is one number, which this many points fix to under 1%


def log_likelihood(samples: Tensor, points: Tensor, bandwidth: float) -> Tensor:
    """log 1/m Σⱼ N(x; sⱼ, w²I) for each point x: samples (m, d) and points (n, d) to (n,)."""
    blocks = squared_distances(points, samples)
    return torch.cat(
        [_log_density(*_excess(block), bandwidth, points.shape[1]) for block in blocks]
    )


def best_bandwidth(samples: Tensor, points: Tensor) -> tuple[float, float]:
    """The bandwidth that maximises the points' mean log-likelihood, and that maximum.

    At a maximum, w²d is a weighted mean of the squared distances, with more weight on the
    nearer samples. So it lies between the nearest's and the plain mean, whatever the data's scale.
    """
    points, width = thin(points, VALIDATION_POINTS), points.shape[1]
    blocks = [_excess(block) for block in squared_distances(points, samples)]
    low = float(torch.cat([nearest for nearest, _ in blocks]).mean())
    high = low + float(torch.cat([excess.mean(1) for _, excess in blocks]).mean())
    if low <= 10 * torch.finfo(blocks[0][0].dtype).eps * high:
        raise UserError("the validation rows are among the samples, so no bandwidth is best")

    def loss(log_bandwidth: float) -> float:
        densities = [_log_density(*block, math.exp(log_bandwidth), width) for block in blocks]
        return -float(torch.cat(densities).mean())

    bounds = math.log(low / width) / 2 - 0.01, math.log(high / width) / 2 + 0.01
    best = minimize_scalar(loss, bounds=bounds, method="bounded", options={"xatol": 2e-3})
    return math.exp(best.x), -float(best.fun)


def _excess(distances: Tensor) -> tuple[Tensor, Tensor]:
    """Each point's least squared distance, and by how much each exceeds it."""
    nearest = distances.amin(1)
    return nearest, distances.sub_(nearest[:, None])


def _log_density(nearest: Tensor, excess: Tensor, bandwidth: float, width: int) -> Tensor:
    variance = bandwidth**2
    # Terms under e⁻⁸⁰ add nothing, and would become denormal numbers, which are slow.
    kernels = (excess * (-0.5 / variance)).clamp_(min=-80).exp_().mean(1).double()
    normaliser = width / 2 * math.log(2 * math.pi * variance)
    return kernels.log() - nearest.double() / (2 * variance) - normaliser
