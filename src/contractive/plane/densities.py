"""Three known densities: mixtures of round Gaussians, whose centres run along a manifold."""

import math
from dataclasses import dataclass

import torch
from torch import Generator, Tensor

from contractive.evaluation import spiral
from contractive.numerics.random import normal

WIDTH = 0.02  # each Gaussian's standard deviation


@dataclass(frozen=True)
class Density:
    centres: Tensor  # (m, 2)
    weights: Tensor  # (m,), which sum to one
    sections: Tensor  # (m,): which stretch of the manifold each centre lies in

    def draw(self, count: int, generator: Generator) -> Tensor:
        chosen = torch.multinomial(self.weights, count, replacement=True, generator=generator)
        return self.centres[chosen] + WIDTH * normal((count, 2), generator)

    def log_density(self, x: Tensor, noise: float = 0) -> Tensor:
        """log p(x), (n, 2) to (n,), once Gaussian `noise` has been added to the data."""
        variance = WIDTH**2 + noise**2
        squares = (x[:, None] - self.centres).square().sum(2)
        logs = (self.weights.log() - squares / (2 * variance)).logsumexp(1)
        return logs - math.log(2 * math.pi * variance)

    def locate(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """Each point's distance from the manifold, and its section."""
        distances, nearest = torch.cdist(x, self.centres.to(x.dtype)).min(1)
        return distances, self.sections[nearest]


def _curve(centres: Tensor, weights: Tensor) -> Density:
    return Density(0.5 + centres, weights / weights.sum(), torch.arange(200) // 20)


_ANGLES = torch.arange(200) * 2 * math.pi / 200
DENSITIES = {
    "spiral": _curve(0.65 * spiral.CENTRES[::5], torch.ones(200)),
    "ring": _curve(0.3 * torch.stack([_ANGLES.cos(), _ANGLES.sin()], 1), 1 + 0.8 * _ANGLES.cos()),
    "clusters": Density(
        torch.tensor([[0.38, 0.4], [0.62, 0.4], [0.5, 0.62]]),
        torch.tensor([0.6, 0.3, 0.1]),
        torch.arange(3),
    ),
}
