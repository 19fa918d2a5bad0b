"""A density whose score is known: Gaussians along the spiral 0.04 t (sin t, cos t), 3 ≤ t ≤ 15."""

import torch
from torch import Generator, Tensor

from contractive.numerics.random import normal

DEVIATION = 0.01
_ANGLES = torch.linspace(3, 15, 1000)  # near enough for the Gaussians to overlap
CENTRES = 0.04 * _ANGLES[:, None] * torch.stack([_ANGLES.sin(), _ANGLES.cos()], 1)


def draw(count: int, generator: Generator) -> Tensor:
    chosen = torch.randint(len(CENTRES), (count,), generator=generator)
    return CENTRES[chosen] + DEVIATION * normal((count, 2), generator)


def score(points: Tensor, noise: float = 0) -> Tensor:
    """∂ log p/∂x, (n, 2), for the density with Gaussian `noise` added."""
    variance, centres = DEVIATION**2 + noise**2, CENTRES.to(points.dtype)
    weights = ((points @ centres.T - centres.square().sum(1) / 2) / variance).softmax(1)
    return (weights @ centres - points) / variance


def locate(points: Tensor) -> tuple[Tensor, Tensor]:
    """Each point's distance from the spiral, and its place along it from 0 to 1."""
    distances, nearest = torch.cdist(points.double(), CENTRES.double()).min(1)
    return distances, nearest / len(CENTRES)
