"""The corruptions C(x̃ | x) of denoising auto-encoders."""

import torch
from torch import Generator, Tensor

from contractive.tensors import normal, uniform


def corrupt(rows: Tensor, kind: str, level: float | Tensor, generator: Generator) -> Tensor:
    """`level` is the deviation of Gaussian noise, or the share of inputs that the others replace."""
    if kind == "gaussian":
        return rows + level * normal(rows.shape, generator)
    draw = uniform(rows.shape, generator)
    if kind == "masking":
        return rows.masked_fill(draw < level, 0)
    return torch.where(draw < level, draw < level / 2, rows)  # salt and pepper
