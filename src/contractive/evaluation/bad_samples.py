"""Samples with known faults, and which measure catches which."""

from collections.abc import Sequence

from torch import Generator, Tensor
from torch.nn.functional import avg_pool2d

from contractive.evaluation.margins import caught_by
from contractive.evaluation.parzen import best_bandwidth
from contractive.evaluation.quality import Scorer, Scores, class_weights, resample
from contractive.models.labelled import Labelled
from contractive.numerics.random import normal, shuffled, subsample

REAL = "real"
_JITTER = 0.02  # of a frozen chain, over the data's standard deviation


def blur(x: Tensor, image_shape: Sequence[int] | None) -> Tensor:
    """Each pixel's mean over 3 x 3. A table's examples move halfway to their mean instead."""
    if not image_shape:
        return (x + x.mean(0)) / 2
    images = x.view(len(x), *image_shape[:2], -1).permute(0, 3, 1, 2)
    blurred = avg_pool2d(images, 3, stride=1, padding=1, count_include_pad=False)
    return blurred.permute(0, 2, 3, 1).flatten(1)


def bad_samples(
    real: Labelled, train: Tensor, image_shape: Sequence[int] | None, generator: Generator
) -> dict[str, Tensor]:
    """Sets as large as `real`, by their fault. Only `copies` is made of training examples."""
    x, labels = real
    noise = x.var(0).mean().sqrt() * normal(x.shape, generator)
    one_class = x[labels == labels.bincount().argmax()]
    return {
        "blur": blur(x, image_shape),
        "noise": (x + noise).clamp(0, 1),
        "mean": x.mean(0).repeat(len(x), 1),
        "one_class": one_class[shuffled(len(x), generator) % len(one_class)],
        "frozen": (x[0] + _JITTER * noise).clamp(0, 1),
        "copies": train[shuffled(max(len(x), len(train)), generator)[: len(x)] % len(train)],
    }


def measure(samples: Tensor, scorer: Scorer) -> Scores:
    """Every measure of the scorer's, and Parzen's at its best bandwidth on the same examples."""
    return {"parzen": best_bandwidth(samples, scorer.held_out)[1], **scorer.score(samples)}


def try_measures(
    scorer: Scorer,
    real: Labelled,
    image_shape: Sequence[int] | None,
    count: int,
    generator: Generator,
) -> dict[str, tuple[Scores, list[str]]]:
    """The scores of at most `count` real examples and of each bad set, with what catches it.

    `real` must be held out from both the training set and the scorer's own held-out examples.
    It is resampled to the training set's class shares, as a perfect sampler would draw.
    """
    matched = subsample(resample(class_weights(real.labels, scorer.reference.shares)), count)
    real = real.where(matched)
    sets = {REAL: real.examples} | bad_samples(real, scorer.train, image_shape, generator)
    scores = {name: measure(samples, scorer) for name, samples in sets.items()}
    width = real.examples.shape[1]
    return {name: (own, caught_by(own, scores[REAL], width)) for name, own in scores.items()}
