"""A diffusion model: the lecture's denoising auto-encoder, trained at many levels of noise."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Self

import torch
from torch import Generator, Tensor
from torch.nn.functional import silu

from contractive.models.cae import cross_entropy
from contractive.models.independent import draws
from contractive.models.perceptron import Perceptron
from contractive.models.training import Checkpoints, Curve, Objective, Tensors, train
from contractive.numerics.random import normal, random_generator, uniform
from contractive.settings.successors import Diffusion

_FREQUENCIES = 16  # of the sines and cosines that tell the network log σ
_DATA_VARIANCE = 0.1  # roughly, of inputs in [0, 1]


@dataclass(frozen=True)
class Network:
    """r(x̃, σ), an estimate of E[x | x̃] for x̃ ~ N(x, σ²I)."""

    perceptron: Perceptron
    ladder: Tensor  # the levels of σ, from the greatest down

    @property
    def width(self) -> int:
        return len(self.perceptron.layers[-1][1])

    def state_dict(self) -> Tensors:
        extras = {"centre": self.perceptron.centre, "ladder": self.ladder}
        return self.perceptron.parameters | extras

    def with_weight_type(self, dtype: torch.dtype) -> Self:
        return replace(self, perceptron=self.perceptron.with_weight_type(dtype))

    def encode(self, x: Tensor) -> Tensor:
        return self.perceptron.features(self._inputs(x, self.ladder[-1]))

    def logits(self, noisy: Tensor, noise: Tensor) -> Tensor:
        """(n, d), at one σ or at a σ for each example, (n, 1)."""
        return self.perceptron.outputs(self._inputs(noisy, noise))

    def descend(self, x: Tensor, levels: int, generator: Generator) -> Tensor:
        """Corrupt `x` up to the lowest `levels` of the ladder, and restore it one level at a time.

        With one level, this is a step of the denoising chain. From σ down to σ', it keeps a share
        a = (σ'/σ)³ of x̃ - r(x̃, σ), and fresh noise makes up the variance σ'².
        """
        ladder = self.ladder[-levels:]
        noisy = x + ladder[0] * normal(x.shape, generator)
        for noise, lower in pairwise(ladder):
            kept = (lower / noise) ** 3
            noisy = self.logits(noisy, noise).sigmoid_().lerp_(noisy, kept)
            noisy += (lower**2 - (kept * noise) ** 2).sqrt() * normal(x.shape, generator)
        return self.logits(noisy, ladder[-1]).sigmoid_()

    def _inputs(self, noisy: Tensor, noise: Tensor) -> Tensor:
        angles = noise.log() * torch.linspace(0.25, 4, _FREQUENCIES, device=noisy.device)
        code = torch.cat([angles.sin(), angles.cos()], -1).expand(len(noisy), -1)
        return torch.cat([noisy / (noise.square() + _DATA_VARIANCE).sqrt(), code], 1)


@dataclass(kw_only=True)
class DiffusionObjective(Objective):
    """L(x, r(x + σε, σ)), with log σ uniform over the ladder's range."""

    network: Network
    held_out: Tensor

    def loss(self, parameters: Tensors, batch: Tensor, generator: Generator) -> Tensor:
        perceptron = replace(self.network.perceptron, parameters=parameters)
        network = replace(self.network, perceptron=perceptron)
        return _error(network, self.examples.index_select(0, batch), generator)

    def validation_error(self) -> float:
        same_noise = random_generator(0, "validation", self.examples.device)
        return float(_error(self.network, self.held_out, same_noise))


def _error(network: Network, x: Tensor, generator: Generator) -> Tensor:
    high, low = network.ladder[0], network.ladder[-1]
    noise = low * (high / low) ** uniform((len(x), 1), generator)
    return cross_entropy(x, network.logits(x + noise * normal(x.shape, generator), noise)).mean()


def fit(
    below: object,
    examples: Tensor,
    held_out: Tensor,
    settings: Diffusion,
    generator: Generator,
    checkpoints: Checkpoints | None = None,
) -> tuple[Network, Curve]:
    width = examples.shape[1]
    origin = examples.new_zeros(1, width + 2 * _FREQUENCIES)
    perceptron = Perceptron.initial(origin, settings.units, width, generator)
    perceptron.layers[-1][1].copy_(examples.mean(0).logit(1e-3))
    low, high = map(math.log10, settings.noises)
    ladder = torch.logspace(high, low, settings.levels, device=examples.device)
    network = Network(replace(perceptron, activation=silu), ladder)
    objective = DiffusionObjective(
        examples=examples, parameters=perceptron.parameters, network=network, held_out=held_out
    )
    return network, train(objective, settings, generator, checkpoints)


def load(tensors: Mapping[str, Tensor], metadata: Mapping[str, Any]) -> Network:
    parameters = dict(tensors)
    ladder, centre = parameters.pop("ladder"), parameters.pop("centre")
    return Network(Perceptron(parameters, centre, silu), ladder)


def start(
    chain: str, network: Network, states: Tensor, step_size: None, generator: Generator
) -> Iterator[Tensor]:
    """Each sample descends the whole ladder, whose top leaves next to nothing of where it began."""
    blank = states.new_zeros(1, network.width)
    return draws(
        lambda count: network.descend(blank.expand(count, -1), len(network.ladder), generator),
        len(states),
    )


def denoising_chain(
    network: Network, state: Tensor, levels: int, generator: Generator
) -> Iterator[Tensor]:
    while True:
        yield (state := network.descend(state, levels, generator))
