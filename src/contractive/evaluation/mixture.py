"""Mixtures of Gaussians with full covariances, fitted by expectation-maximisation."""

from dataclasses import dataclass
from typing import Self

import torch
from torch import Generator, Tensor

from contractive.numerics.random import normal

_BLOCK = 2000


@dataclass(frozen=True)
class Mixture:
    """p(x) = Σₖ πₖ N(x; μₖ, LₖLₖᵀ)."""

    shares: Tensor  # π, (k,)
    means: Tensor  # μ, (k, d)
    factors: Tensor  # L, (k, d, d)

    @classmethod
    def fit(cls, x: Tensor, responsibilities: Tensor, iterations: int, ridge: float) -> Self:
        """From each example's share in each component, (n, k). Every variance gains `ridge`."""
        mixture = cls._maximise(x, responsibilities, ridge)
        for _ in range(iterations):
            shares = torch.cat([mixture.responsibilities(block) for block in x.split(_BLOCK)])
            mixture = cls._maximise(x, shares, ridge)
        return mixture

    @classmethod
    def _maximise(cls, x: Tensor, responsibilities: Tensor, ridge: float) -> Self:
        responsibilities = responsibilities[:, responsibilities.sum(0) > 1e-3]
        counts = responsibilities.sum(0)
        means = responsibilities.T @ x / counts[:, None]
        covariances = []
        for mean, weights in zip(means, (responsibilities / counts).T.contiguous(), strict=True):
            members = weights > 1e-9  # few examples have any weight in one component
            centred = x[members] - mean
            covariances.append((centred.T * weights[members]) @ centred)
        identity = torch.eye(x.shape[1], device=x.device)
        factors = torch.linalg.cholesky(torch.stack(covariances).double() + ridge * identity)
        return cls(counts / counts.sum(), means, factors.to(x.dtype))

    def responsibilities(self, x: Tensor) -> Tensor:
        """p(k | x), (n, d) to (n, k)."""
        whiteners = torch.linalg.inv(self.factors)
        squares = [
            ((x - mean) @ whitener.T).square_().sum(1)
            for mean, whitener in zip(self.means, whiteners, strict=True)
        ]
        log_volumes = self.factors.diagonal(dim1=1, dim2=2).log().sum(1)
        return (self.shares.log() - log_volumes - torch.stack(squares, 1) / 2).softmax(1)

    def sample(self, count: int, generator: Generator) -> Tensor:
        components = torch.multinomial(self.shares, count, replacement=True, generator=generator)
        drawn = normal((count, self.means.shape[1]), generator).to(self.means.dtype)
        for index, (mean, factor) in enumerate(zip(self.means, self.factors, strict=True)):
            members = components == index
            drawn[members] = mean + drawn[members] @ factor.T
        return drawn
