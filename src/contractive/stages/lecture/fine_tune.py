"""A network's test error on one of the lecture's tasks: the MLP, the DBN, the CAE or the MTC."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from contractive.evaluation.model_selection import Predictor
from contractive.jobs.job import Job
from contractive.models import tangent_classifier
from contractive.models.classifier import Classifier
from contractive.models.file import Model
from contractive.numerics.random import random_generator
from contractive.settings.lecture import FineTuning, Schedule
from contractive.stages.helpers.checkpoints import checkpoints
from contractive.stages.helpers.model_selection import Task


def fine_tune(
    job: Job,
    *,
    errors: Path,
    mistakes: Path,
    data: Path,
    trained: Path | None = None,
    tangents: Path | None = None,
    searched: Path | None = None,
    units: list[int],
    settings: FineTuning,
    labels: str,
    schedule: Schedule,
    seed: int,
) -> None:
    task = Task(job, data, labels, schedule, seed)
    model = Model.load(trained, job.device) if trained else None
    stored = torch.from_numpy(np.load(tangents)).to(job.device) if tangents else None

    def learn(name: str, trial: dict[str, float], places: Tensor) -> Predictor:
        points, generator = task.pool, random_generator(seed, "tuning", job.device)
        classes, stack = int(points.labels.max()) + 1, model.network if model else None
        network = Classifier.initial(points.examples, units, classes, generator, stack)
        own = settings, trial, schedule, generator, checkpoints(job, name)
        tangent_classifier.fine_tune(
            network, points, stored, places, task.valid, *own, keep_best="refit" not in name
        )
        return network.predict

    task.run(learn, settings.trials, searched, errors, mistakes)
