"""Tied-weight layers, and stacks of them: the parameters that CAEs and RBMs have in common."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import torch
from torch import Generator, Tensor

from contractive.errors import UserError
from contractive.numerics.products import LARGE, product
from contractive.numerics.random import normal, random_generator, subsample, uniform


@dataclass(frozen=True)
class Layer:
    """f(x) = s(Wx + b) and g(h) = s(Wᵀh + c), for d visible and k hidden units.

    With a `visible_variance` v the visible units are Gaussian, and g(h) = v Wᵀh + c.
    """

    weight: Tensor  # W, (k, d)
    hidden_bias: Tensor  # b, (k,)
    visible_bias: Tensor  # c, (d,)
    visible_variance: Tensor | None = None

    @classmethod
    def initial(cls, x: Tensor, units: int, generator: Generator) -> Self:
        """Small random weights, and a decoder that gives the mean of `x`."""
        weight = glorot(units, x.shape[1], generator)
        return cls(weight, weight.new_zeros(units), x.mean(0).logit(1e-3))

    def tensors(self) -> dict[str, Tensor]:
        return {name: value for name, value in vars(self).items() if value is not None}

    def hidden_logits(self, visible: Tensor) -> Tensor:
        return product(visible, self.weight) + self.hidden_bias

    def visible_logits(self, hidden: Tensor) -> Tensor:
        return product(hidden, self.weight.T) + self.visible_bias

    def encode(self, visible: Tensor) -> Tensor:
        return self.hidden_logits(visible).sigmoid_()

    def decode(self, hidden: Tensor) -> Tensor:
        if self.visible_variance is None:
            return self.visible_logits(hidden).sigmoid_()
        return self.visible_variance * product(hidden, self.weight.T) + self.visible_bias


@dataclass(frozen=True)
class Stack:
    """Layers from the data upwards. Its Jacobian J = DₙWₙ…D₁W₁, D = diag(h(1-h)), is never built."""

    layers: Sequence[Layer]
    least_step: float = 0  # beyond the paper: its chain lengthens any shorter step to this

    @classmethod
    def from_tensors(cls, tensors: Mapping[str, Tensor]) -> Self:
        layers: dict[int, dict[str, Tensor]] = {}
        for key, tensor in tensors.items():
            _, index, name = key.split(".")
            layers.setdefault(int(index), {})[name] = tensor
        return cls([Layer(**layers[index]) for index in range(len(layers))])

    def state_dict(self) -> dict[str, Tensor]:
        return {
            f"layers.{index}.{name}": tensor
            for index, layer in enumerate(self.layers)
            for name, tensor in layer.tensors().items()
        }

    @property
    def width(self) -> int:
        return self.layers[0].weight.shape[1]

    def with_weight_type(self, dtype: torch.dtype) -> Self:
        """The same stack, multiplying in `dtype` where that gains. It shares this one's biases."""
        layers = [
            replace(own, weight=own.weight.to(dtype)) if own.weight.numel() >= LARGE else own
            for own in self.layers
        ]
        return replace(self, layers=layers)

    def codes(self, x: Tensor) -> list[Tensor]:
        """Each layer's hidden units at `x`, from the bottom."""
        return [x := layer.encode(x) for layer in self.layers]

    def encode(self, x: Tensor) -> Tensor:
        for layer in self.layers:
            x = layer.encode(x)
        return x

    def decode(self, code: Tensor) -> Tensor:
        for layer in reversed(self.layers):
            code = layer.decode(code)
        return code

    def jacobian_noise(self, codes: Sequence[Tensor], noise: Tensor) -> Tensor:
        """JJᵀε for each row ε of `noise`, (n, k), with J taken at the point that gave `codes`."""
        slopes = [slope(code) for code in codes]
        upper = list(zip(self.layers[1:], slopes[1:], strict=True))
        for layer, scale in reversed(upper):
            noise = product(noise * scale, layer.weight.T)
        noise = noise * slopes[0]
        for factor in self._bottom_gram:
            noise = product(noise, factor)
        noise = noise * slopes[0]
        for layer, scale in upper:
            noise = product(noise, layer.weight) * scale
        return noise

    def unit_step(self, x: Tensor) -> float:
        """The σ at which JJᵀε at the points `x` moves each top unit by one, in root mean square."""
        codes = self.codes(subsample(x, 500))
        noise = normal(codes[-1].shape, random_generator(0, "step", x.device))
        return 1 / float(root_mean_square(self.jacobian_noise(codes, noise)).mean())

    @cached_property
    def _bottom_gram(self) -> list[Tensor]:
        """W₁W₁ᵀ, as one matrix or as its two factors: whichever is less work to apply."""
        weight = self.layers[0].weight
        units, inputs = weight.shape
        # It is symmetric, and for a few rows oneDNN is twice as fast on a transposed matrix.
        return [product(weight, weight).T] if units < 2 * inputs else [weight.T, weight]


def load(tensors: Mapping[str, Tensor], metadata: Mapping[str, Any]) -> Stack:
    stack = Stack.from_tensors(tensors)
    inputs = stack.width
    for index, layer in enumerate(stack.layers):
        units = len(layer.weight)
        shapes = [own.shape for own in (layer.weight, layer.hidden_bias, layer.visible_bias)]
        if shapes != [(units, inputs), (units,), (inputs,)]:
            raise UserError(f"is damaged: the shapes of layer {index} do not fit together")
        inputs = units
    return replace(stack, least_step=float(metadata.get("least_step", 0)))


def slope(code: Tensor) -> Tensor:
    """The sigmoid's derivative, h(1-h), from its value."""
    return torch.addcmul(code, code, code, value=-1)


def root_mean_square(moves: Tensor) -> Tensor:
    """Of each row, (n, k) to (n, 1). It is never zero, though J can be."""
    return moves.square().mean(1, keepdim=True).sqrt().clamp(min=1e-12)


def glorot(outputs: int, inputs: int, generator: Generator) -> Tensor:
    return (2 * uniform((outputs, inputs), generator) - 1) * math.sqrt(6 / (inputs + outputs))
