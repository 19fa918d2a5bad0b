"""Transition kernels on a grid: K[i, j] is the chance of a step from cell i to cell j.

Each chain's step is Gaussian, in x or in the decoder's logits, so K has a closed form.
"""

import numpy as np
import torch
from scipy.linalg import lu_factor, lu_solve
from scipy.sparse.linalg import LinearOperator, eigs
from torch import Tensor

from contractive.models.stack import Layer, slope
from contractive.sampling.langevin import Score, log_ratio

# A chain starts again from uniform noise once in this many steps. So one that never leaves a mode
# has the distribution that it reaches from noise, and rounding errors do not decide it.
RESTART = 1e-9
_NEGLIGIBLE = 1e-24
_QUADRATURE = 3


class Grid:
    def __init__(self, side: int) -> None:
        self.side, marks = side, (torch.arange(side, dtype=torch.float64) + 0.5) / side
        self.cells = torch.cartesian_prod(marks, marks)  # their centres, (side², 2)

    def histogram(self, points: Tensor) -> Tensor:
        across, down = (points * self.side).long().clamp(0, self.side - 1).T
        return (across * self.side + down).bincount(minlength=self.side**2) / len(points)

    def gaussian(self, means: Tensor, covariances: Tensor, *, logits: bool = False) -> Tensor:
        """Row i is N(meansᵢ, covariancesᵢ) over the cells, in x or in logit x."""
        points, means, covariances = self.cells, means.double(), covariances.double()
        # A step can be far thinner than a cell, and would then fall between the cells' centres.
        width = 1 / (self.side * (slope(means.sigmoid()) if logits else torch.ones_like(means)))
        least = (width.clamp(max=100).square() / 8).diag_embed()
        whiten = torch.linalg.inv(least.sqrt())
        values, vectors = torch.linalg.eigh(whiten @ covariances @ whiten)
        precisions = whiten @ (vectors / values.clamp(min=1)[:, None]) @ vectors.mT @ whiten
        volumes = -slope(points).log().sum(1) if logits else 0
        points = points.logit() if logits else points
        left = torch.cat([-precisions.flatten(1) / 2, (precisions @ means[..., None])[..., 0]], 1)
        right = torch.cat([(points[:, :, None] * points[:, None]).flatten(1), points], 1)
        return _normalised((left @ right.T).add_(volumes))

    def isotropic(self, means: Tensor, deviation: float) -> Tensor:
        return self.gaussian(means, deviation**2 * torch.eye(2).expand(len(means), 2, 2))

    def auto_encoder(self, layer: Layer, step_size: float, *, isotropic: bool) -> Tensor:
        """logit x' = Wᵀ(h + Aε) + c, where A is JJᵀ or else the identity."""
        code = layer.encode(self.cells.float())
        reach = layer.weight.T.expand(len(code), -1, -1)
        if not isotropic:
            jacobians = slope(code)[..., None] * layer.weight
            reach = reach @ jacobians @ jacobians.mT
        covariances = step_size**2 * reach.double() @ reach.double().mT
        return self.gaussian(layer.visible_logits(code), covariances, logits=True)

    def denoising(self, noise: float, restoration: Tensor) -> Tensor:
        """Gaussian corruption, which is a kernel on each axis, and then the kernel of P(x | x̃)."""
        marks = self.cells[: self.side, 1]
        blur = _normalised(-((marks[:, None] - marks) / noise).square() / 2)
        along = (blur @ restoration.view(self.side, -1)).view(self.side, self.side, -1)
        return (blur @ along).flatten(0, 1)

    def langevin(self, score: Score, step_size: float, *, corrected: bool) -> Tensor:
        """A rejected proposal stays in its cell."""
        cells = self.cells.float()
        proposals = self.isotropic(cells + step_size**2 / 2 * score(cells), step_size)
        if not corrected:
            return proposals
        start, end = (torch.minimum(proposals, proposals.T) > 1e-8).triu_(1).nonzero().T
        blocks = zip(cells[start].split(2**14), cells[end].split(2**14), strict=True)
        odds = torch.cat([log_ratio(score, *pair, _QUADRATURE) for pair in blocks]).double().exp()
        there, back, kernel = proposals[start, end], proposals[end, start], 0 * proposals
        kernel[start, end] = torch.minimum(there, odds * back)
        kernel[end, start] = torch.minimum(back, there / odds)
        kernel.diagonal().copy_(1 - kernel.sum(1))
        return kernel


def _normalised(logs: Tensor) -> Tensor:
    """A softmax of each row, without the tiny entries that would become slow denormal numbers."""
    chances = logs.sub_(logs.amax(1, keepdim=True)).clamp_(min=-60).exp_()
    chances.masked_fill_(chances < _NEGLIGIBLE, 0)
    return chances.div_(chances.sum(1, keepdim=True))


def stationary(kernel: Tensor) -> tuple[Tensor, float]:
    """The leading left eigenvector π = πK, and the spectral gap 1 - |λ| of the eigenvalue next to 1.

    Both come from inverting I - K, since repeated products would take 1 / gap steps.
    """
    count = len(kernel)
    matrix = (RESTART - 1) * kernel.numpy().T
    matrix[np.diag_indices(count)] += 1
    factors = lu_factor(matrix, overwrite_a=True, check_finite=False)
    leading = lu_solve(factors, np.ones(count), check_finite=False).clip(min=0)
    leading /= leading.sum()

    def deflated(vector: np.ndarray) -> np.ndarray:
        solved = lu_solve(factors, vector - vector.sum() * leading, check_finite=False)
        return solved - solved.sum() * leading

    operator = LinearOperator((count, count), deflated, dtype=float)
    (inverse,) = eigs(
        operator, 1, v0=np.linspace(-1, 1, count), ncv=10, tol=1e-3, return_eigenvectors=False
    )
    return torch.from_numpy(leading), max(RESTART, 1 - abs(1 - 1 / inverse))
