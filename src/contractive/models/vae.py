"""The variational auto-encoder (Kingma and Welling, 2014), with a Bernoulli decoder."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import torch
from torch import Generator, Tensor

from contractive.models.cae import cross_entropy
from contractive.models.independent import draws
from contractive.models.perceptron import Perceptron
from contractive.models.training import Checkpoints, Curve, Objective, Tensors, train
from contractive.numerics.random import normal, random_generator
from contractive.settings.successors import VAE


@dataclass(frozen=True)
class Network:
    encoder: Perceptron  # to the mean and the log variance of q(z | x)
    decoder: Perceptron  # to the logits of p(x | z)

    @classmethod
    def from_tensors(cls, tensors: Mapping[str, Tensor]) -> Self:
        parts: dict[str, Tensors] = {"encoder": {}, "decoder": {}}
        for key, tensor in tensors.items():
            part, _, name = key.partition(".")
            parts[part][name] = tensor
        return cls(*(Perceptron(own, own.pop("centre"), torch.relu) for own in parts.values()))

    def state_dict(self) -> Tensors:
        return {
            f"{part}.{name}": tensor
            for part, own in vars(self).items()
            for name, tensor in (own.parameters | {"centre": own.centre}).items()
        }

    @property
    def width(self) -> int:
        return len(self.encoder.centre)

    def with_weight_type(self, dtype: torch.dtype) -> Self:
        return replace(self, decoder=self.decoder.with_weight_type(dtype))

    def encode(self, x: Tensor) -> Tensor:
        return self.encoder.outputs(x).chunk(2, 1)[0]

    def loss(self, x: Tensor, generator: Generator) -> Tensor:
        """-log p(x | z) + KL(q(z | x) ‖ N(0, I)), for one z ~ q(z | x); (n, d) to (n,)."""
        mean, log_variance = self.encoder.outputs(x).chunk(2, 1)
        z = mean + (log_variance / 2).exp() * normal(mean.shape, generator)
        divergence = (mean.square() + log_variance.exp() - log_variance - 1).sum(1) / 2
        return cross_entropy(x, self.decoder.outputs(z)) + divergence


@dataclass(kw_only=True)
class VariationalObjective(Objective):
    network: Network
    held_out: Tensor

    def loss(self, parameters: Tensors, batch: Tensor, generator: Generator) -> Tensor:
        network = Network.from_tensors(self.network.state_dict() | parameters)
        return network.loss(self.examples.index_select(0, batch), generator).mean()

    def validation_error(self) -> float:
        same_noise = random_generator(0, "validation", self.examples.device)
        return float(self.network.loss(self.held_out, same_noise).mean())


def fit(
    below: object,
    examples: Tensor,
    held_out: Tensor,
    settings: VAE,
    generator: Generator,
    checkpoints: Checkpoints | None = None,
) -> tuple[Network, Curve]:
    origin = examples.new_zeros(1, settings.latents)
    encoder = Perceptron.initial(examples, settings.units, 2 * settings.latents, generator)
    decoder = Perceptron.initial(origin, settings.units[::-1], examples.shape[1], generator)
    decoder.layers[-1][1].copy_(examples.mean(0).logit(1e-3))
    network = Network.from_tensors(Network(encoder, decoder).state_dict())
    trained = {key: own for key, own in network.state_dict().items() if "centre" not in key}
    objective = VariationalObjective(
        examples=examples, parameters=trained, network=network, held_out=held_out
    )
    return network, train(objective, settings, generator, checkpoints)


def load(tensors: Mapping[str, Tensor], metadata: Mapping[str, Any]) -> Network:
    return Network.from_tensors(tensors)


def start(
    chain: str, network: Network, states: Tensor, step_size: None, generator: Generator
) -> Iterator[Tensor]:
    """The means of p(x | z), for z ~ N(0, I)."""
    decoder = network.decoder
    return draws(
        lambda count: decoder.outputs(normal((count, len(decoder.centre)), generator)).sigmoid_(),
        len(states),
    )
