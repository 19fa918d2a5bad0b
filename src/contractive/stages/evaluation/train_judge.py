"""Train the classifier on whose features samples are judged."""

from dataclasses import replace
from pathlib import Path

import torch
from safetensors.torch import save_file

from contractive.jobs.job import Job
from contractive.models.classifier import Classifier, Labelled, fit
from contractive.numerics.random import random_generator
from contractive.settings.training import Network
from contractive.stages.helpers.checkpoints import checkpoints
from contractive.stages.helpers.loading import Examples
from contractive.stages.helpers.tables import write_rows


def train_judge(
    job: Job, *, judge: Path, summary: Path, data: Path, settings: Network, seed: int
) -> None:
    examples, generator = Examples(data, job.device), random_generator(seed, "judge", job.device)
    train, valid = (Labelled(*examples.labelled(part)) for part in ("train", "valid"))
    classes = int(max(train.labels.max(), valid.labels.max())) + 1
    initial = Classifier.initial(train.examples, settings.units, classes, generator)
    trained = fit(
        replace(initial, activation=torch.relu), train, valid, settings, generator, checkpoints(job)
    )
    save_file(trained.parameters | {"centre": trained.centre}, judge)
    write_rows(summary, [{"classes": classes, "validation_error": trained.error(valid)}])
