"""Principal components, the linear references for what an auto-encoder learns."""

import torch
from torch import Tensor

from contractive.evaluation.distances import nearest_few


def components(examples: Tensor, variance: float) -> Tensor:
    """The fewest leading directions, (k, d), that hold this share of the examples' variance."""
    _, values, directions = torch.linalg.svd(examples - examples.mean(0), full_matrices=False)
    held = values.square().cumsum(0)
    return directions[: int((held < variance * held[-1]).sum()) + 1]


def local_tangents(examples: Tensor, points: Tensor, count: int, neighbours: int) -> Tensor:
    """The leading components of each point's nearest `examples`, (n, count, d)."""
    around = examples[nearest_few(points, examples, neighbours)]
    centred = around - around.mean(1, keepdim=True)
    return torch.linalg.svd(centred, full_matrices=False).Vh[:, :count]
