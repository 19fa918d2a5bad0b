"""The corruptions C(x̃ | x) of denoising auto-encoders."""

import torch
from torch import Generator, Tensor

from contractive.numerics.random import normal, uniform


def corrupt(x: Tensor, kind: str, level: float | Tensor, generator: Generator) -> Tensor:
    """`level` is the standard deviation of Gaussian noise, or the share of inputs that the others replace."""
    if kind == "gaussian":
        return x + level * normal(x.shape, generator)
    draw = uniform(x.shape, generator)
    if kind == "masking":
        return x.masked_fill(draw < level, 0)
    return torch.where(draw < level, draw < level / 2, x)  # salt and pepper
