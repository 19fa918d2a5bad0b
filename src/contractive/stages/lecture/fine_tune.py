"""A network's test error on one of the lecture's tasks: the MLP, the DBN, the CAE or the MTC."""

from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from contractive.evaluation.model_selection import Predictor
from contractive.evaluation.tangents import stored_tangents
from contractive.jobs.job import Job
from contractive.models import tangent_classifier
from contractive.models.classifier import Classifier
from contractive.models.file import Model
from contractive.numerics.random import random_generator
from contractive.settings.lecture import FineTuning, Schedule, Tangents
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
    own_tangents: Tangents | None,
    labels: str,
    schedule: Schedule,
    seed: int,
) -> None:
    """With a few labels it finds its `own_tangents` at those, and otherwise reads stored ones."""
    task = Task(job, data, labels, schedule, seed)
    model = Model.load(trained, job.device) if trained else None
    stored = torch.from_numpy(np.load(tangents)).to(job.device) if tangents else None

    @cache
    def found_at(places: Tensor) -> Tensor:
        assert model
        assert own_tangents
        return stored_tangents(model, task.pool.examples[places], own_tangents, seed)

    def learn(name: str, trial: dict[str, float], places: Tensor) -> Predictor:
        points, bases, generator = task.pool, stored, random_generator(seed, "tuning", job.device)
        classes, stack = int(points.labels.max()) + 1, model.network if model else None
        network = Classifier.initial(points.examples, units, classes, generator, stack)
        if own_tangents:
            points, bases = points.where(places), found_at(places)
            places = torch.arange(len(places), device=job.device)
        own = settings, trial, schedule, generator, checkpoints(job, name)
        tangent_classifier.fine_tune(
            network, points, bases, places, task.valid, *own, keep_best="refit" not in name
        )
        return network.predict

    task.run(learn, settings.trials, searched, errors, mistakes)
