"""Samples that no model of ours drew, to show what a score is worth."""

from pathlib import Path

import numpy as np

from contractive.evaluation import controls
from contractive.jobs.job import Job
from contractive.numerics.random import random_generator, shuffled, subsample
from contractive.stages.helpers.judging import load_scorer
from contractive.stages.helpers.loading import Examples
from contractive.stages.helpers.tables import write_rows


def control(
    job: Job,
    *,
    data: Path,
    judge: Path | None = None,
    samples: Path,
    sizes: Path,
    kind: str,
    size: int,
    seed: int,
) -> None:
    """`sizes` lists the sizes of model that were tried, for the controls that have one."""
    examples, generator = Examples(data, job.device), random_generator(seed, kind, job.device)
    train, valid = examples["train"], examples["valid"]
    match kind:
        case "training":
            found = controls.Control(train[shuffled(len(train), generator)[:size]], [])
        case "held_out":
            found = controls.Control(subsample(valid, size), [])
        case "kmeans":
            found = controls.kmeans(train, size, generator)
        case "gaussian":
            found = controls.gaussian(train, size, generator)
        case "low_rank":
            found = controls.low_rank(train, valid, size, generator)
        case "gmm" if judge:
            found = controls.gmm(train, load_scorer(judge, examples, "valid"), size, generator)
    np.save(samples, found.samples.cpu().numpy())
    write_rows(sizes, found.trials)
