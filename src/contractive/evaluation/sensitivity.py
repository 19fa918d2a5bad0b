"""The paper's normalised sensitivity of a layer to affine deformations."""

from collections.abc import Sequence

import torch
from torch import Generator, Tensor
from torch.nn.functional import affine_grid, grid_sample

from contractive.numerics.random import uniform


def deform(examples: Tensor, shape: Sequence[int], strength: float, generator: Generator) -> Tensor:
    """Apply to each image, of `shape` (height, width[, channels]), an affine map of its own.

    Each of the six parameters is uniform within `strength` of the identity, in coordinates that
    span -1 to 1.
    """
    images = examples.view(len(examples), *shape[:2], -1).permute(0, 3, 1, 2)
    offsets = strength * (2 * uniform((len(examples), 2, 3), generator) - 1)
    maps = torch.eye(2, 3, device=examples.device) + offsets
    grid = affine_grid(maps, list(images.shape), align_corners=False)
    moved = grid_sample(images, grid, padding_mode="border", align_corners=False)
    return moved.permute(0, 2, 3, 1).flatten(1)


def sensitivity(features: Tensor, deformed: Tensor, top_share: float) -> Tensor:
    """γ(x), the mean of (fᵢ(x) - fᵢ(T(x)))² / V[fᵢ] over the most variable units; (n, k) to (n,)."""
    variance, units = features.var(0).topk(max(1, round(top_share * features.shape[1])))
    return ((features[:, units] - deformed[:, units]).square() / variance).mean(1)
