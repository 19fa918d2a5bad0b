"""Principal components, the linear references for what an auto-encoder learns."""

import torch
from torch import Tensor

from contractive.evaluation.distances import nearest_few


def components(rows: Tensor, variance: float) -> Tensor:
    """The fewest leading directions, (k, d), that hold this share of the rows' variance."""
    _, values, directions = torch.linalg.svd(rows - rows.mean(0), full_matrices=False)
    held = values.square().cumsum(0)
    return directions[: int((held < variance * held[-1]).sum()) + 1]


def local_tangents(rows: Tensor, points: Tensor, count: int, neighbours: int) -> Tensor:
    """The leading components of each point's nearest `rows`, (n, count, d)."""
    around = rows[nearest_few(points, rows, neighbours)]
    centred = around - around.mean(1, keepdim=True)
    return torch.linalg.svd(centred, full_matrices=False).Vh[:, :count]
