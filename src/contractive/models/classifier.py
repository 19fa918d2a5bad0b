"""Feed-forward classifiers: linear probes, the judge of samples, and fine-tuned stacks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple, Self

import torch
from torch import Generator, Tensor
from torch.nn.functional import cross_entropy

from contractive.models.stack import Stack, glorot
from contractive.models.training import Checkpoints, Objective, Tensors, train
from contractive.settings import Network
from contractive.tensors import product, uniform


class Labelled(NamedTuple):
    rows: Tensor  # (n, d)
    labels: Tensor  # (n,)

    def where(self, chosen: Tensor) -> "Labelled":
        return Labelled(self.rows[chosen], self.labels[chosen])


@dataclass(frozen=True)
class Classifier:
    """Hidden layers, then a softmax. Centring the inputs makes the first layer train faster."""

    parameters: Tensors  # weight.N (outputs, inputs) and bias.N, N from 0
    centre: Tensor
    activation: Callable[[Tensor], Tensor] = torch.sigmoid

    @classmethod
    def initial(
        cls,
        rows: Tensor,
        units: Sequence[int],
        classes: int,
        generator: Generator,
        pretrained: Stack | None = None,
    ) -> Self:
        """Random hidden layers of these `units`, or the encoder of a `pretrained` stack."""
        centre = rows.mean(0)
        parameters = {}
        for index, (inputs, outputs) in enumerate(pairwise([len(centre), *units, classes])):
            parameters[f"weight.{index}"] = glorot(outputs, inputs, generator)
            parameters[f"bias.{index}"] = centre.new_zeros(outputs)
        for index, layer in enumerate(pretrained.layers if pretrained else ()):
            parameters[f"weight.{index}"].copy_(layer.weight)
            parameters[f"bias.{index}"].copy_(layer.hidden_bias)
            if index == 0:
                parameters["bias.0"] += layer.weight @ centre
        return cls(parameters, centre)

    def features(self, rows: Tensor, drop: Callable[[Tensor], Tensor] = lambda x: x) -> Tensor:
        """The last hidden layer."""
        rows = drop(rows - self.centre)
        for index in range(self._depth):
            rows = drop(self.activation(self._affine(rows, index)))
        return rows

    def logits(self, rows: Tensor, drop: Callable[[Tensor], Tensor] = lambda x: x) -> Tensor:
        return self._affine(self.features(rows, drop), self._depth)

    def error(self, examples: Labelled) -> float:
        """The percentage misclassified."""
        return 100 * float(
            (self.logits(examples.rows).argmax(1) != examples.labels).double().mean()
        )

    @property
    def _depth(self) -> int:
        return len(self.parameters) // 2 - 1

    def _affine(self, rows: Tensor, index: int) -> Tensor:
        return product(rows, self.parameters[f"weight.{index}"]) + self.parameters[f"bias.{index}"]


@dataclass(kw_only=True)
class ClassifierObjective(Objective):
    """-log p(label | row), with dropout on the inputs and on every hidden layer."""

    classifier: Classifier
    labels: Tensor
    held_out: Labelled
    dropout: float

    def loss(self, parameters: Tensors, batch: Tensor, generator: Generator) -> Tensor:
        def drop(units: Tensor) -> Tensor:
            kept = 1 - self.dropout
            return (
                units * uniform(units.shape, generator).lt_(kept).div_(kept) if kept < 1 else units
            )

        logits = replace(self.classifier, parameters=parameters).logits(self.rows[batch], drop)
        return cross_entropy(logits, self.labels[batch])

    def validation_error(self) -> float:
        return self.classifier.error(self.held_out)


def fit(
    classifier: Classifier,
    examples: Labelled,
    held_out: Labelled,
    settings: Network,
    generator: Generator,
    checkpoints: Checkpoints | None = None,
) -> Classifier:
    """Train `classifier` in place, stopping early on the held-out error."""
    objective = ClassifierObjective(
        rows=examples.rows,
        parameters=classifier.parameters,
        classifier=classifier,
        labels=examples.labels,
        held_out=held_out,
        dropout=settings.dropout,
    )
    train(objective, settings, generator, checkpoints, keep_best=True)
    return classifier
