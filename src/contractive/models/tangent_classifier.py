"""The Manifold Tangent Classifier: fine-tuning that makes the output flat along each example's tangents."""

import math
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch import Generator, Tensor
from torch.nn.functional import cross_entropy, normalize

from contractive.models.classifier import Classifier, ClassifierObjective
from contractive.models.labelled import Labelled
from contractive.models.stack import slope
from contractive.models.training import Checkpoints, Tensors, train
from contractive.numerics.products import product
from contractive.numerics.random import normal
from contractive.settings.lecture import FineTuning, Schedule
from contractive.settings.training import Training

_MOST_EPOCHS = 20


def propagate(
    classifier: Classifier, examples: Tensor, directions: Tensor
) -> tuple[Tensor, Tensor]:
    """A sigmoid network's logits, and (∂p/∂x) u for their softmax p; (n, d) to (n, classes)."""
    *hidden, (top_weight, top_bias) = classifier.layers
    units, change = examples - classifier.centre, directions
    for weight, bias in hidden:
        logits, change = product(torch.cat([units, change]), weight).chunk(2)
        units = (logits + bias).sigmoid_()
        change = change * slope(units)
    logits, change = product(torch.cat([units, change]), top_weight).chunk(2)
    logits = logits + top_bias
    probabilities = logits.softmax(1)
    return logits, probabilities * (change - (probabilities * change).sum(1, keepdim=True))


@dataclass(kw_only=True)
class TangentObjective(ClassifierObjective):
    """-log p(label | x) + β ‖(∂p/∂x) U(x)‖², where U(x) holds the tangents at x.

    One mixture Uε, with ε ~ N(0, I), has the same expected penalty as all of U. The penalty needs
    no label, so with `unlabelled` it is taken at as many more `points`, drawn from them all.
    """

    points: Tensor  # (m, d): every training example
    tangents: Tensor  # (m, count, d)
    places: Tensor  # where each of the labelled `examples` is among the points
    weight: float
    unlabelled: bool

    def loss(self, parameters: Tensors, batch: Tensor, generator: Generator) -> Tensor:
        places = self.places[batch]
        if self.unlabelled:
            others = torch.randint_like(places, len(self.points), generator=generator)
            places = torch.cat([places, others])
        points = self.points.index_select(0, places)
        directions = _mixtures(self.tangents, places, generator)
        logits, change = propagate(
            replace(self.classifier, parameters=parameters), points, directions
        )
        penalty = change.square().sum(1).mean()
        error = cross_entropy(
            logits[: len(batch)], self.labels[batch], label_smoothing=self.smoothing
        )
        return error + self.weight * penalty


@dataclass(kw_only=True)
class StepObjective(ClassifierObjective):
    """-log p(label | x + r u), for a fresh unit vector u: along the `tangents`, or else anywhere."""

    length: float  # r
    tangents: Tensor | None
    places: Tensor

    def inputs(self, batch: Tensor, generator: Generator) -> Tensor:
        x = super().inputs(batch, generator)
        if self.tangents is None:
            directions = normal(x.shape, generator)
        else:
            directions = _mixtures(self.tangents, self.places[batch], generator)
        return x + self.length * normalize(directions)


def _mixtures(tangents: Tensor, places: Tensor, generator: Generator) -> Tensor:
    """Uε at each of the `places`, (n, d)."""
    bases = tangents.index_select(0, places).float()
    return (normal((len(places), 1, bases.shape[1]), generator) @ bases)[:, 0]


def fine_tune(
    classifier: Classifier,
    points: Labelled,
    tangents: Tensor | None,
    places: Tensor,
    held_out: Labelled,
    settings: FineTuning,
    trial: dict[str, float],
    schedule: Schedule,
    generator: Generator,
    checkpoints: Checkpoints | None = None,
    *,
    keep_best: bool = True,
) -> None:
    """Train `classifier` in place on the `points` at `places`, with one of `settings.trials`."""
    # Each epoch ends with a look at the held-out examples, so a few labels pass many times in one.
    places = places.repeat(
        math.ceil(schedule.updates * schedule.batch_size / _MOST_EPOCHS / len(places))
    )
    shared: dict[str, Any] = {
        **points.where(places)._asdict(),
        "parameters": classifier.parameters,
        "gains": classifier.output_gains(trial["learning_rate"], settings.output_rate),
        "classifier": classifier,
        "held_out": held_out,
        "smoothing": settings.smoothing,
    }
    objective = ClassifierObjective(**shared)
    if length := trial["step_length"]:
        objective = StepObjective(**shared, length=length, tangents=tangents, places=places)
    elif tangents is not None:
        objective = TangentObjective(
            **shared,
            points=points.examples,
            tangents=tangents,
            places=places,
            weight=trial["tangent_weight"],
            unlabelled=settings.unlabelled,
        )
    training = Training(
        updates=schedule.updates,
        batch_size=schedule.batch_size,
        learning_rate=trial["learning_rate"],
    )
    train(objective, training, generator, checkpoints, keep_best=keep_best)
