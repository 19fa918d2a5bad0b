"""A denoiser of real-valued examples, whose residual estimates the score ∂ log p(x)/∂x."""

from dataclasses import dataclass, replace

import torch
from torch import Generator, Tensor

from contractive.models.perceptron import Perceptron
from contractive.models.training import CURVE_EXAMPLES, Checkpoints, Objective, Tensors, train
from contractive.numerics.random import normal, random_generator, subsample
from contractive.settings.training import Network

_SHARPNESS = 20  # the standard deviation of the inputs, so that tanh units can follow thin features


@dataclass(frozen=True)
class Denoiser:
    """r(x) = x + σ n(x / scale). So the network n has outputs of order one."""

    network: Perceptron
    noise: float
    scale: float

    def reconstruct(self, x: Tensor) -> Tensor:
        return x + self.noise * self.network.outputs(x / self.scale)

    def score(self, x: Tensor) -> Tensor:
        """(r(x) - x) / σ²."""
        return (self.reconstruct(x) - x) / self.noise**2


@dataclass(kw_only=True)
class ScoreObjective(Objective):
    """‖r(x + ε) - x‖² / σ², for ε ~ N(0, σ²I)."""

    denoiser: Denoiser

    def loss(self, parameters: Tensors, batch: Tensor, generator: Generator) -> Tensor:
        network = replace(self.denoiser.network, parameters=parameters)
        return _error(
            replace(self.denoiser, network=network), self.examples.index_select(0, batch), generator
        )

    def validation_error(self) -> float:
        same_noise = random_generator(0, "validation", self.examples.device)
        return float(_error(self.denoiser, subsample(self.examples, CURVE_EXAMPLES), same_noise))


def _error(denoiser: Denoiser, x: Tensor, generator: Generator) -> Tensor:
    # With both ε and -ε at each example, most of the gradient's variance cancels.
    shifts, x = denoiser.noise * normal(x.shape, generator), x.repeat(2, 1)
    restored = denoiser.reconstruct(x + torch.cat([shifts, -shifts]))
    return ((restored - x) / denoiser.noise).square().sum(1).mean()


def initial(
    x: Tensor, noise: float, units: list[int], outputs: int, generator: Generator
) -> Denoiser:
    scale = float(x.std()) / _SHARPNESS
    network = Perceptron.initial(x / scale, units, outputs, generator)
    weight, bias = network.layers[0]
    anchors = subsample(x, len(bias)) / scale - network.centre
    bias -= (weight * anchors).sum(1)  # each unit bends at an example of its own, not at the mean
    return Denoiser(replace(network, activation=torch.tanh), noise, scale)


def fit(
    x: Tensor,
    noise: float,
    settings: Network,
    generator: Generator,
    checkpoints: Checkpoints | None = None,
) -> Denoiser:
    denoiser = initial(x, noise, settings.units, x.shape[1], generator)
    parameters = denoiser.network.parameters
    objective = ScoreObjective(examples=x, parameters=parameters, denoiser=denoiser)
    train(objective, settings, generator, checkpoints)
    return denoiser
