"""A denoiser of real-valued rows, whose residual estimates the score ∂ log p(x)/∂x."""

from dataclasses import dataclass, replace

import torch
from torch import Generator, Tensor

from contractive.models.perceptron import Perceptron
from contractive.models.training import CURVE_ROWS, Checkpoints, Objective, Tensors, train
from contractive.settings import Network
from contractive.tensors import normal, stream, thin

_SHARPNESS = 20  # the deviation of the inputs, so that tanh units can follow thin features


@dataclass(frozen=True)
class Denoiser:
    """r(x) = x + σ n(x / scale). So the network n has outputs of order one."""

    network: Perceptron
    noise: float
    scale: float

    def reconstruct(self, rows: Tensor) -> Tensor:
        return rows + self.noise * self.network.outputs(rows / self.scale)

    def score(self, rows: Tensor) -> Tensor:
        """(r(x) - x) / σ²."""
        return (self.reconstruct(rows) - rows) / self.noise**2


@dataclass(kw_only=True)
class ScoreObjective(Objective):
    """‖r(x + ε) - x‖² / σ², for ε ~ N(0, σ²I)."""

    denoiser: Denoiser

    def loss(self, parameters: Tensors, batch: Tensor, generator: Generator) -> Tensor:
        network = replace(self.denoiser.network, parameters=parameters)
        return _error(
            replace(self.denoiser, network=network), self.rows.index_select(0, batch), generator
        )

    def validation_error(self) -> float:
        same_noise = stream(0, "validation", self.rows.device)
        return float(_error(self.denoiser, thin(self.rows, CURVE_ROWS), same_noise))


def _error(denoiser: Denoiser, rows: Tensor, generator: Generator) -> Tensor:
    # With both ε and -ε at each row, most of the gradient's variance cancels.
    shifts, rows = denoiser.noise * normal(rows.shape, generator), rows.repeat(2, 1)
    restored = denoiser.reconstruct(rows + torch.cat([shifts, -shifts]))
    return ((restored - rows) / denoiser.noise).square().sum(1).mean()


def fit(
    rows: Tensor,
    noise: float,
    settings: Network,
    generator: Generator,
    checkpoints: Checkpoints | None = None,
) -> Denoiser:
    scale = float(rows.std()) / _SHARPNESS
    network = Perceptron.initial(rows / scale, settings.units, rows.shape[1], generator)
    weight, bias = network.layers[0]
    anchors = thin(rows, len(bias)) / scale - network.centre
    bias -= (weight * anchors).sum(1)  # each first unit bends at a row of its own, not at the mean
    denoiser = Denoiser(replace(network, activation=torch.tanh), noise, scale)
    objective = ScoreObjective(rows=rows, parameters=network.parameters, denoiser=denoiser)
    train(objective, settings, generator, checkpoints)
    return denoiser
