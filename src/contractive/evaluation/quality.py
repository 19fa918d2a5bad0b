"""How samples compare with real examples: on a judge's features, and in distance to the training set."""

from functools import cached_property

import torch
from torch import Tensor

from contractive.evaluation.distances import nearest, squared_distances
from contractive.evaluation.frechet import Moments
from contractive.evaluation.mixing import autocorrelation_times, mixing_curve
from contractive.evaluation.strays import Reference
from contractive.models.judge import Features, Judge
from contractive.numerics.random import subsample

_NEIGHBOURS = 3
_MANIFOLD_POINTS = 2000
_COPYING_POINTS = 300
_REAL_EXAMPLES = 10_000
_SAMPLES_PER_INSPECTED = 3

Scores = dict[str, float]


class Scorer:
    """What the real data give, found once, to score many sets of samples, (n, d).

    Samples should follow the training set's class shares, so `held_out` examples are weighted to
    those by their `labels`, if they have any.
    """

    def __init__(
        self,
        judge: Judge,
        reference: Reference,
        train: Tensor,
        held_out: Tensor,
        labels: Tensor | None,
    ) -> None:
        self.judge, self.reference, self.train = judge, reference, train
        self.held_out = subsample(held_out, _REAL_EXAMPLES)
        self._weights = self.held_out.new_ones(len(self.held_out))
        if labels is not None:
            self._weights = class_weights(subsample(labels, _REAL_EXAMPLES), reference.shares)
        self._real = judge.describe(self.held_out)
        self._moments = [Moments(features, self._weights) for features in self._real]

    def frechet(self, samples: Tensor) -> Scores:
        """The two Fréchet distances, each over the real features' total variance, and their mean."""
        return self._frechet(self.judge.describe(samples))

    def screen(self, samples: Tensor) -> Scores:
        """Enough for a search: the distances, with strays and imbalance on a part of the samples."""
        inspected = subsample(samples, 1 + len(samples) // _SAMPLES_PER_INSPECTED)
        return self.frechet(samples) | self.reference.summarise(*self.reference.inspect(inspected))

    def score(self, samples: Tensor) -> Scores:
        """Every measure."""
        return self._score(samples, self.judge.describe(samples), self.reference.inspect(samples))

    def score_chain(
        self, states: Tensor, pooled: Tensor, window: int
    ) -> tuple[Scores, dict[int, float]]:
        """Every measure of consecutive states, and the classes that runs of each length visit.

        The autocorrelation is around the mean of the `pooled` states of many other chains.
        """
        inspection, drawn = self.reference.inspect(states), self.judge.describe(states)
        centre = self.judge.describe(pooled).classes.mean(0)
        time = float(autocorrelation_times(drawn.classes[None], centre))
        scores = self._score(states, drawn, inspection) | {"autocorrelation_time": time}
        return scores, mixing_curve(*inspection, window)

    def _score(self, samples: Tensor, drawn: Features, inspection: tuple[Tensor, Tensor]) -> Scores:
        precision, recall = precision_and_recall(self._real.classes, drawn.classes)
        distance, usual = training_distance(samples, self.train), self._held_out_distance
        return {
            **self._frechet(drawn),
            **self.reference.summarise(*inspection),
            "precision": precision,
            "recall": recall,
            "training_distance": distance,
            # Where most held-out examples repeat training ones, copying cannot be told.
            "memorisation": distance / usual if usual else float("nan"),
        }

    def _frechet(self, drawn: Features) -> Scores:
        texture, classes = (
            real.distance(Moments(features)) / real.variance
            for real, features in zip(self._moments, drawn, strict=True)
        )
        mean = (texture + classes) / 2
        return {"frechet": mean, "frechet_texture": texture, "frechet_class": classes}

    @cached_property
    def _held_out_distance(self) -> float:
        return training_distance(self.held_out[resample(self._weights)], self.train)


def class_weights(labels: Tensor, shares: Tensor) -> Tensor:
    """A weight for each label, (n,), under which the classes that occur are in these `shares`."""
    counts = labels.bincount(minlength=len(shares))
    wanted = torch.cat([shares, shares.new_zeros(len(counts) - len(shares))])
    weights = (wanted / counts)[labels]
    # A covariance needs two examples, which a split by class does not leave.
    return weights if weights.count_nonzero() > 1 else torch.ones_like(weights)


def resample(weights: Tensor) -> Tensor:
    """As many indices as `weights`, each as often as its weight asks: systematic resampling."""
    ends = weights.double().cumsum(0)
    marks = torch.arange(len(ends), device=ends.device) + 0.5
    return torch.searchsorted(ends * len(ends) / ends[-1], marks.double())


def precision_and_recall(real: Tensor, drawn: Tensor) -> tuple[float, float]:
    """The share of drawn examples on the real manifold, and of real examples on the drawn one.

    A manifold is the union of balls that reach each example's third neighbour (Kynkäänniemi et al.,
    2019). The two sets are subsampled to one size, as that decides the radii.
    """
    count = min(_MANIFOLD_POINTS, len(real), len(drawn))
    real, drawn = subsample(real, count), subsample(drawn, count)
    return _share_covered(drawn, real), _share_covered(real, drawn)


def _share_covered(points: Tensor, manifold: Tensor) -> float:
    within = torch.cat(list(squared_distances(manifold, manifold)))
    # The nearest is the example itself.
    radii = within.topk(min(_NEIGHBOURS + 1, len(within)), largest=False).values[:, -1]
    covered = [(block <= radii).any(1) for block in squared_distances(points, manifold)]
    return float(torch.cat(covered).double().mean())


def training_distance(samples: Tensor, train: Tensor) -> float:
    """The median distance from a sample to its nearest training example: zero for copies."""
    samples = subsample(samples, _COPYING_POINTS)
    return float((samples - train[nearest(samples, train)]).norm(dim=1).median())
