"""The lecture's probabilistic denoiser, P(x | x̃) = N(r(x̃), Σ(x̃)), trained by maximum likelihood."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import torch
from torch import Generator, Tensor

from contractive.models import score
from contractive.models.training import CURVE_EXAMPLES, Objective, Tensors, train
from contractive.numerics.random import normal, random_generator, subsample
from contractive.settings.training import Network


class Denoiser(score.Denoiser):
    """Its network's last three outputs give L, where Σ = σ²LLᵀ."""

    def conditional(self, noisy: Tensor) -> tuple[Tensor, Tensor]:
        """r, (n, 2), and σL, (n, 2, 2)."""
        outputs = self.network.outputs(noisy / self.scale)
        first, shear, second = outputs[:, 2:].T
        factors = torch.stack([first.exp(), 0 * shear, shear, second.exp()], 1).view(-1, 2, 2)
        return noisy + self.noise * outputs[:, :2], self.noise * factors

    def reconstruct(self, x: Tensor) -> Tensor:
        return self.conditional(x)[0]

    def loss(self, x: Tensor, generator: Generator) -> Tensor:
        """The mean of -log P(x | x̃) - log 2π, for x̃ ~ N(x, σ²I)."""
        shifts, x = self.noise * normal(x.shape, generator), x.repeat(2, 1)
        means, factors = self.conditional(x + torch.cat([shifts, -shifts]))
        first, _, shear, second = factors.flatten(1).T
        across = (x - means)[:, 0] / first
        down = ((x - means)[:, 1] - shear * across) / second
        return ((across.square() + down.square()) / 2 + (first * second).log()).mean()

    def chain(self, state: Tensor, generator: Generator) -> Iterator[Tensor]:
        while True:
            means, factors = self.conditional(state + self.noise * normal(state.shape, generator))
            yield (state := means + (factors @ normal((len(state), 2, 1), generator))[..., 0])


@dataclass(kw_only=True)
class _Likelihood(Objective):
    denoiser: Denoiser

    def loss(self, parameters: Tensors, batch: Tensor, generator: Generator) -> Tensor:
        network = replace(self.denoiser.network, parameters=parameters)
        return replace(self.denoiser, network=network).loss(self.examples[batch], generator)

    def validation_error(self) -> float:
        some = subsample(self.examples, CURVE_EXAMPLES)
        return float(self.denoiser.loss(some, random_generator(0, "validation")))


def fit(x: Tensor, noise: float, settings: Network, generator: Generator) -> Denoiser:
    denoiser = Denoiser(**vars(score.initial(x, noise, settings.units, 5, generator)))
    denoiser.network.layers[-1][0].zero_()
    objective = _Likelihood(examples=x, parameters=denoiser.network.parameters, denoiser=denoiser)
    train(objective, settings, generator)
    return denoiser
