"""Bring faces into one pose, with no landmarks: each is moved to match the mean of them all."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import affine_grid, grid_sample, normalize

from contractive.models.adam import Adam

_SIDE = 20  # of the grid on which a face is compared with the mean
_ROUNDS, _STEPS, _RATE = 3, 15, 0.02
_BLOCK = 500


def align(images: np.ndarray, fitted: np.ndarray, crop: float) -> tuple[np.ndarray, np.ndarray]:
    """Warped `images` (n, side, side) in [0, 1], and each one's cosine to the mean face.

    Each gets the similarity transform that raises that cosine, by gradient steps. Only the images
    whose indices are `fitted` make up the mean, which is symmetric. `crop` is the side that is kept.
    """
    blocks = torch.from_numpy(images)[:, None].split(_BLOCK)
    # The steps magnify rounding errors, so in float32 each kind of processor would get other faces.
    edges = [_edges(block.double()) for block in blocks]
    poses = [block.new_zeros(len(block), 4) for block in edges]

    def views() -> Tensor:
        return torch.cat([_view(*pair, crop) for pair in zip(edges, poses, strict=True)])

    for _ in range(_ROUNDS):
        mean = views()[fitted].mean(0).view(_SIDE, _SIDE)
        template = normalize((mean + mean.flip(1)).flatten(), dim=0)
        for block, pose in zip(edges, poses, strict=True):
            optimiser = Adam({"pose": pose}, weight_decay=0, epsilon=1e-8)
            for _ in range(_STEPS):
                trial = pose.detach().requires_grad_()
                loss = -(_view(block, trial, crop) @ template).sum()
                optimiser.step({"pose": torch.autograd.grad(loss, trial)[0]}, _RATE)
    warped = [
        _warp(block, pose.to(block.dtype), crop, block.shape[-1])
        for block, pose in zip(blocks, poses, strict=True)
    ]
    return torch.cat(warped)[:, 0].numpy(), (views() @ template).numpy()


def _warp(x: Tensor, pose: Tensor, crop: float, side: int) -> Tensor:
    """`pose` is (n, 4): the logarithm of the scale, the angle, and the shift across and down."""
    log_scale, angle, across, down = pose.T
    cos, sin = crop * log_scale.exp() * torch.stack([angle.cos(), angle.sin()])
    maps = torch.stack([cos, -sin, across, sin, cos, down], 1).view(-1, 2, 3)
    grid = affine_grid(maps, [len(x), 1, side, side], align_corners=False)
    return grid_sample(x, grid, padding_mode="border", align_corners=False)


def _view(edges: Tensor, pose: Tensor, crop: float) -> Tensor:
    seen = _warp(edges, pose, crop, _SIDE).flatten(1)
    return normalize(seen - seen.mean(1, keepdim=True))


def _edges(x: Tensor) -> Tensor:
    """Band-passed and divided by the local contrast, so that the lighting does not count."""
    band = _blur(x, 1) - _blur(x, 3)
    return band / (_blur(band.square(), 4) + 1e-4).sqrt()


def _blur(x: Tensor, width: float) -> Tensor:
    places = torch.arange(x.shape[-1], dtype=x.dtype)
    kernel = (-((places[:, None] - places) / width).square() / 2).softmax(1)
    return kernel @ x @ kernel.T
