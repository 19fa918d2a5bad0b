"""What a model's features are like at a few points, beside those of linear references."""

import torch
from torch import Generator, Tensor

from contractive.evaluation import pca
from contractive.evaluation.spectrum import effective_dimension, jacobian, saturated_share
from contractive.evaluation.tangents import tangents
from contractive.models.stack import Stack
from contractive.numerics.products import product
from contractive.numerics.random import normal
from contractive.settings.lecture import Features


def describe(
    model: Stack | str, train: Tensor, points: Tensor, settings: Features, generator: Generator
) -> tuple[Tensor, Tensor, dict[str, Tensor]]:
    """Tangents (n, count, d), singular values (n, r) or (n, 0), and measures of each point.

    The `model` is a stack, or the name of a reference: `pca`, `local_pca` or `random`.
    """
    count, values, measures = settings.tangents, points.new_empty(len(points), 0), {}
    if isinstance(model, Stack):
        directions, _ = tangents(model, points, count, generator)
        measures["saturated"] = saturated_share(model.encode(points))
        if settings.variance:
            values = torch.stack([_singular_values(jacobian(model, x).float()) for x in points])
    elif model == "pca":  # A linear encoder is its own Jacobian, the same at every point.
        encoder = pca.components(train, settings.variance or 1)
        directions = encoder[:count].expand(len(points), -1, -1)
        values = points.new_ones(len(points), len(encoder))
    elif model == "local_pca":
        directions = pca.local_tangents(train, points, count, settings.neighbours)
    else:
        draws = normal((len(points), points.shape[1], count), generator)
        directions = torch.linalg.qr(draws).Q.mT
    if values.numel():
        measures["dimension"] = effective_dimension(values)
    return directions, values, measures


def _singular_values(matrix: Tensor) -> Tensor:
    """From the smaller Gram matrix, which is quicker than an SVD but loses the very least."""
    rows = min(matrix, matrix.T, key=len)
    return torch.linalg.eigvalsh(product(rows, rows)).clamp(min=0).sqrt().flip(0)
