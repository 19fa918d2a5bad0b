"""A feed-forward network with linear outputs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import torch
from torch import Generator, Tensor

from contractive.models.stack import Stack, glorot
from contractive.numerics.products import LARGE, product

Map = Callable[[Tensor], Tensor]


def _whole(units: Tensor) -> Tensor:
    return units


@dataclass(frozen=True)
class Perceptron:
    """Centring the inputs makes the first layer train faster."""

    parameters: dict[str, Tensor]  # weight.N (outputs, inputs) and bias.N, N from 0
    centre: Tensor
    activation: Map = torch.sigmoid

    @classmethod
    def initial(
        cls,
        x: Tensor,
        units: Sequence[int],
        outputs: int,
        generator: Generator,
        pretrained: Stack | None = None,
    ) -> Self:
        """Random hidden layers of these `units`, or the encoder of a `pretrained` stack."""
        centre = x.mean(0)
        parameters = {}
        for index, (below, above) in enumerate(pairwise([len(centre), *units, outputs])):
            parameters[f"weight.{index}"] = glorot(above, below, generator)
            parameters[f"bias.{index}"] = centre.new_zeros(above)
        for index, layer in enumerate(pretrained.layers if pretrained else ()):
            parameters[f"weight.{index}"].copy_(layer.weight)
            parameters[f"bias.{index}"].copy_(layer.hidden_bias)
            if index == 0:
                parameters["bias.0"] += layer.weight @ centre
        if pretrained:  # so that the first updates push no random errors into the encoder
            parameters[f"weight.{len(units)}"].zero_()
        return cls(parameters, centre)

    @property
    def layers(self) -> list[tuple[Tensor, Tensor]]:
        """Each weight with its bias, from the inputs to the outputs."""
        named = self.parameters
        return [(named[f"weight.{n}"], named[f"bias.{n}"]) for n in range(len(named) // 2)]

    def with_weight_type(self, dtype: torch.dtype) -> Self:
        """The same network, multiplying in `dtype` where that gains."""
        cast = {
            name: own.to(dtype) if own.numel() >= LARGE else own
            for name, own in self.parameters.items()
        }
        return replace(self, parameters=cast)

    def features(self, x: Tensor, drop: Map = _whole) -> Tensor:
        """The last hidden layer."""
        x = drop(x - self.centre)
        for weight, bias in self.layers[:-1]:
            x = drop(self.activation(product(x, weight) + bias))
        return x

    def outputs(self, x: Tensor, drop: Map = _whole) -> Tensor:
        weight, bias = self.layers[-1]
        return product(self.features(x, drop), weight) + bias
