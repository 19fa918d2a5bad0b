"""Feed-forward classifiers: linear probes, the judge of samples, and fine-tuned stacks."""

from dataclasses import dataclass, replace

import torch
from torch import Generator, Tensor
from torch.nn.functional import cross_entropy, one_hot

from contractive.models.labelled import Labelled
from contractive.models.perceptron import Perceptron
from contractive.models.training import Checkpoints, Objective, Tensors, train
from contractive.numerics.random import shuffled, uniform
from contractive.settings.training import Network

_BLOCK = 2000


class Classifier(Perceptron):
    """Its outputs are the logits of a softmax."""

    def predict(self, examples: Tensor) -> Tensor:
        return torch.cat([self.outputs(block).argmax(1) for block in examples.split(_BLOCK)])

    def error(self, labelled: Labelled) -> float:
        """The percentage misclassified."""
        return 100 * float((self.predict(labelled.examples) != labelled.labels).double().mean())

    def output_gains(self, learning_rate: float, output_rate: float | None) -> dict[str, float]:
        """What gives the output layer a rate of its own, beside any hidden layers' one."""
        top = len(self.layers) - 1
        gain = output_rate / learning_rate if output_rate and top else 1
        return {f"weight.{top}": gain, f"bias.{top}": gain}


def balanced_draw(labels: Tensor, count: int, generator: Generator) -> Tensor:
    """The indices of `count` random examples, taken from each class in turn."""
    order = shuffled(len(labels), generator)
    turns = one_hot(labels[order]).cumsum(0).gather(1, labels[order, None])[:, 0]
    return order[turns.argsort(stable=True)[:count]]


@dataclass(kw_only=True)
class ClassifierObjective(Objective):
    """-log p(label | example), with dropout on the inputs and on every hidden layer."""

    classifier: Classifier
    labels: Tensor
    held_out: Labelled
    dropout: float = 0
    smoothing: float = 0  # the share of each label that is spread over all classes

    def loss(self, parameters: Tensors, batch: Tensor, generator: Generator) -> Tensor:
        def drop(units: Tensor) -> Tensor:
            kept = 1 - self.dropout
            return (
                units * uniform(units.shape, generator).lt_(kept).div_(kept) if kept < 1 else units
            )

        x = self.inputs(batch, generator)
        logits = replace(self.classifier, parameters=parameters).outputs(x, drop)
        return cross_entropy(logits, self.labels[batch], label_smoothing=self.smoothing)

    def inputs(self, batch: Tensor, generator: Generator) -> Tensor:
        return self.examples.index_select(0, batch)

    def validation_error(self) -> float:
        return self.classifier.error(self.held_out)


def fit(
    classifier: Classifier,
    labelled: Labelled,
    held_out: Labelled,
    settings: Network,
    generator: Generator,
    checkpoints: Checkpoints | None = None,
    *,
    output_rate: float | None = None,
    patience: int | None = None,
) -> Classifier:
    """Train `classifier` in place, stopping early on the held-out error."""
    objective = ClassifierObjective(
        examples=labelled.examples,
        parameters=classifier.parameters,
        classifier=classifier,
        labels=labelled.labels,
        held_out=held_out,
        dropout=settings.dropout,
        gains=classifier.output_gains(settings.learning_rate, output_rate),
    )
    train(objective, settings, generator, checkpoints, keep_best=True, patience=patience)
    return classifier
