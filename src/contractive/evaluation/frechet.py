"""Fréchet distances between Gaussians fitted to sets of features."""

import torch
from torch import Tensor

_LEAST_VARIANCE = 1e-12  # every unit of a tiny judge can be dead


class Moments:
    """The mean and covariance of features (n, k), each counted by its weight if there are any."""

    def __init__(self, features: Tensor, weights: Tensor | None = None) -> None:
        features = features.double()
        weights = features.new_ones(len(features)) if weights is None else weights.double()
        self.mean = weights @ features / weights.sum()
        self.covariance = torch.atleast_2d(features.T.cov(aweights=weights))
        self.variance = max(float(self.covariance.trace()), _LEAST_VARIANCE)  # summed over features

    def distance(self, other: "Moments") -> float:
        """‖μ₁ - μ₂‖² + tr(C₁ + C₂ - 2(C₁C₂)^½)."""
        values, vectors = torch.linalg.eigh(self.covariance)
        root = vectors * values.clamp(min=0).sqrt()
        cross = torch.linalg.eigvalsh(root.T @ other.covariance @ root).clamp(min=0).sqrt().sum()
        shift = (self.mean - other.mean).square().sum()
        return max(0, float(shift + self.covariance.trace() + other.covariance.trace() - 2 * cross))
