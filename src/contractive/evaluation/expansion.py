"""Both sides of the expansion by which small Gaussian noise acts as a contractive penalty."""

from collections.abc import Callable

import torch
from torch import Generator, Tensor

from contractive.numerics.random import normal

Reconstruction = Callable[[Tensor], Tensor]


def added_error(
    reconstruct: Reconstruction, point: Tensor, noise: float, draws: int, generator: Generator
) -> float:
    """E‖r(x + ε) - x‖² - ‖r(x) - x‖², for ε ~ N(0, σ²I), at one point (d,)."""
    shifts = noise * normal((draws, len(point)), generator).to(point.dtype)
    # With both ε and -ε, the term of first order, whose mean is zero, adds no variance.
    noisy = reconstruct(point + torch.cat([shifts, -shifts]))
    clean = reconstruct(point[None])
    return float((noisy - point).square().sum(1).mean() - (clean - point).square().sum())


def contraction(reconstruct: Reconstruction, point: Tensor) -> float:
    """‖∂r/∂x‖², which times σ² is the lecture's estimate of the added error."""
    return float(torch.func.jacrev(reconstruct)(point[None]).square().sum())
