"""Sets of examples that no model of ours drew, to show what a score is worth."""

from pathlib import Path

import numpy as np

from contractive.evaluation.distances import k_means
from contractive.jobs.job import Job
from contractive.numerics.products import product
from contractive.numerics.random import normal, random_generator, shuffled, subsample
from contractive.stages.helpers.loading import Examples

_ROWS_PER_CENTRE = 5


def control(job: Job, *, samples: Path, data: Path, kind: str, size: int, seed: int) -> None:
    examples, generator = Examples(data, job.device), random_generator(seed, kind, job.device)
    train, count = examples["train"], size
    match kind:
        case "training":
            drawn = train[shuffled(len(train), generator)[:count]]
        case "held_out":
            drawn = subsample(examples["valid"], count)
        case "kmeans":
            centres = min(count, len(train) // _ROWS_PER_CENTRE)
            drawn = k_means(
                subsample(train, centres * _ROWS_PER_CENTRE), centres, generator, iterations=3
            )
        case "gaussian":
            # A standard normal mixture of the centred rows has exactly their covariance.
            fitted = subsample(train, count)
            mean = fitted.mean(0)
            factor = (fitted - mean).T / len(fitted) ** 0.5
            drawn = (mean + product(normal((count, len(fitted)), generator), factor)).clamp(0, 1)
    np.save(samples, drawn.cpu().numpy())
