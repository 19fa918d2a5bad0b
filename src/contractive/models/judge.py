"""The judge: a ReLU classifier on whose features samples are compared with real examples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import torch
from torch import Generator, Tensor
from torch.nn.functional import conv2d

from contractive.models import classifier
from contractive.models.classifier import Classifier
from contractive.models.labelled import Labelled
from contractive.models.perceptron import Map, Perceptron
from contractive.models.training import Checkpoints, Tensors
from contractive.numerics.products import product
from contractive.numerics.random import normal, subsample
from contractive.settings.judge import JudgeNetwork

_KERNEL = 3
_BLOCK = 500
_STOPPING_EXAMPLES = 2000


class Features(NamedTuple):
    """A classifier's last layer sees missing classes and little of blur, so there are two sets."""

    texture: Tensor  # the last maps averaged over position or, for tables, the first hidden layer
    classes: Tensor  # the last hidden layer


@dataclass(frozen=True)
class Judge(Classifier):
    """With an `image_shape`, its first layers are 3 x 3 convolutions of stride 2."""

    activation: Map = torch.relu
    image_shape: Sequence[int] | None = None  # (height, width[, 3])

    @classmethod
    def from_tensors(cls, tensors: Mapping[str, Tensor], image_shape: Sequence[int] | None) -> Self:
        parameters = {name: tensor for name, tensor in tensors.items() if name != "centre"}
        return cls(parameters, tensors["centre"], image_shape=image_shape)

    def tensors(self) -> Tensors:
        return self.parameters | {"centre": self.centre}

    def describe(self, x: Tensor) -> Features:
        """Both sets of features of any number of examples, (n, d)."""
        blocks = [self._hidden(block, torch.nn.Identity()) for block in x.split(_BLOCK)]
        return Features(*map(torch.cat, zip(*blocks, strict=True)))

    def features(self, x: Tensor, drop: Map | None = None) -> Tensor:
        return self._hidden(x, drop or torch.nn.Identity()).classes

    def _hidden(self, x: Tensor, drop: Map) -> Features:
        x, layers, found = x - self.centre, self.layers[:-1], []
        if self.image_shape:
            maps = x.view(len(x), *self.image_shape[:2], -1).permute(0, 3, 1, 2)
            while layers and layers[0][0].ndim == 4:
                weight, bias = layers.pop(0)
                kernel = weight.permute(0, 3, 1, 2)
                maps = self.activation(conv2d(maps, kernel, bias, stride=2, padding=1))
            found.append(maps.mean((2, 3)))
            x = maps.permute(0, 2, 3, 1).flatten(1)
        x = drop(x)
        for weight, bias in layers:
            found.append(x := drop(self.activation(product(x, weight) + bias)))
        return Features(found[0] if found else x, x)


def _initial(
    x: Tensor,
    classes: int,
    image_shape: Sequence[int] | None,
    settings: JudgeNetwork,
    generator: Generator,
) -> Judge:
    if not image_shape:
        dense = Perceptron.initial(x, settings.units, classes, generator)
        return Judge(dense.parameters, dense.centre)
    height, width, colours = (*image_shape, 1)[:3]
    layers = []
    for below, above in pairwise([colours, *settings.channels]):
        scale = (2 / (below * _KERNEL**2)) ** 0.5  # He et al., 2015
        kernel = scale * normal((above, _KERNEL, _KERNEL, below), generator)
        layers.append((kernel, x.new_zeros(above)))
        height, width = (height + 1) // 2, (width + 1) // 2
    maps = x.new_zeros(1, height * width * settings.channels[-1])
    layers += Perceptron.initial(maps, settings.units[-1:], classes, generator).layers
    parameters: Tensors = {}
    for index, (weight, bias) in enumerate(layers):
        parameters |= {f"weight.{index}": weight, f"bias.{index}": bias}
    # One centre for all pixels: the mean image would add its own texture to every example's.
    return Judge(parameters, x.mean().repeat(x.shape[1]), image_shape=image_shape)


def fit(
    train: Labelled,
    held_out: Labelled,
    image_shape: Sequence[int] | None,
    settings: JudgeNetwork,
    generator: Generator,
    checkpoints: Checkpoints | None = None,
) -> Judge:
    """Train a judge, stopping early on the held-out error."""
    classes = int(max(train.labels.max(), held_out.labels.max())) + 1
    judge = _initial(train.examples, classes, image_shape, settings, generator)
    stopping = Labelled(*(subsample(part, _STOPPING_EXAMPLES) for part in held_out))
    classifier.fit(judge, train, stopping, settings, generator, checkpoints)
    return judge
