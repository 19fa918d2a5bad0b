"""The Manifold Tangent Classifier: fine-tuning that makes the output flat along each example's tangents."""

from dataclasses import dataclass, replace

import torch
from torch import Generator, Tensor
from torch.nn.functional import cross_entropy

from contractive.models.classifier import Classifier, ClassifierObjective
from contractive.models.stack import slope
from contractive.models.training import Tensors
from contractive.numerics.products import product
from contractive.numerics.random import normal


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
        bases = self.tangents.index_select(0, places).to(points.dtype)
        mixtures = normal((len(places), 1, bases.shape[1]), generator).to(points.dtype) @ bases
        logits, change = propagate(
            replace(self.classifier, parameters=parameters), points, mixtures[:, 0]
        )
        penalty = change.square().sum(1).mean()
        error = cross_entropy(
            logits[: len(batch)], self.labels[batch], label_smoothing=self.smoothing
        )
        return error + self.weight * penalty
