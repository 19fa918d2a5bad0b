"""Principal components, the linear references for what an auto-encoder learns."""

from collections.abc import Iterable

import torch
from torch import Generator, Tensor

from contractive.evaluation.distances import nearest_few
from contractive.numerics.products import product
from contractive.numerics.random import normal, subsample

_FITTED_EXAMPLES = 20_000


class Principal:
    """The examples' principal components, the largest first."""

    def __init__(self, examples: Tensor) -> None:
        fitted = subsample(examples, _FITTED_EXAMPLES)
        self.mean = fitted.mean(0)
        self.centred = fitted - self.mean
        if 2 * len(fitted) < len(self.mean):
            _, values, self.directions = torch.linalg.svd(self.centred, full_matrices=False)
        else:
            squares, vectors = torch.linalg.eigh(product(self.centred.T, self.centred.T))
            values, self.directions = squares.flip(0).clamp(min=0).sqrt(), vectors.T.flip(0)
        self.standard_deviations = values / len(fitted) ** 0.5

    def ranks(self, wanted: Iterable[int]) -> list[int]:
        return sorted({min(rank, len(self.directions)) for rank in wanted})

    def decode(self, coordinates: Tensor) -> Tensor:
        """From coordinates on the leading components, (n, rank), to examples clipped to [0, 1]."""
        directions = self.directions[: coordinates.shape[1]]
        return product(coordinates, directions.T).add_(self.mean).clamp_(0, 1)

    def draw(self, count: int, rank: int, generator: Generator) -> Tensor:
        scales = self.standard_deviations[:rank]
        return self.decode(scales * normal((count, len(scales)), generator))


def components(examples: Tensor, variance: float) -> Tensor:
    """The fewest leading directions, (k, d), that hold this share of the examples' variance."""
    principal = Principal(examples)
    held = principal.standard_deviations.square().cumsum(0)
    return principal.directions[: int((held < variance * held[-1]).sum()) + 1]


def local_tangents(examples: Tensor, points: Tensor, count: int, neighbours: int) -> Tensor:
    """The leading components of each point's nearest `examples`, (n, count, d)."""
    around = examples[nearest_few(points, examples, neighbours)]
    centred = around - around.mean(1, keepdim=True)
    return torch.linalg.svd(centred, full_matrices=False).Vh[:, :count]
