"""A network's test error on one of the lecture's tasks: the MLP, the DBN, the CAE or the MTC."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from contractive.jobs.job import Job
from contractive.models.classifier import Classifier, ClassifierObjective
from contractive.models.file import Model
from contractive.models.labelled import Labelled
from contractive.models.tangent_classifier import TangentObjective
from contractive.models.training import train
from contractive.numerics.random import random_generator
from contractive.settings.lecture import FineTuning, Schedule
from contractive.settings.training import Training
from contractive.stages.helpers.checkpoints import checkpoints
from contractive.stages.helpers.loading import Examples
from contractive.stages.helpers.model_selection import select_model

_MOST_EPOCHS = 20


def fine_tune(
    job: Job,
    *,
    errors: Path,
    mistakes: Path,
    data: Path,
    trained: Path | None = None,
    units: list[int],
    tangents: Path | None = None,
    settings: FineTuning,
    labels: str,
    task: Schedule,
    seed: int,
) -> None:
    """The hidden layers, of these `units`, start from the `trained` stack or else at random."""
    examples = Examples(data, job.device)
    points, classes = examples.labelled("train")
    stack = Model.load(trained, job.device).network if trained else None
    bases = torch.from_numpy(np.load(tangents)).to(job.device) if tangents else None

    def learn(
        draw: int, number: int, chosen: Tensor, valid: Labelled
    ) -> Callable[[Tensor], Tensor]:
        (rate, weight), generator = (
            settings.trials[number],
            random_generator(draw, "fine-tuning", job.device),
        )
        # Each epoch ends with a look at the validation examples, so a few labels pass many times in one.
        seen = task.updates * task.batch_size
        chosen = chosen.repeat(
            math.ceil(seen / _MOST_EPOCHS / len(chosen)) if labels != "all" else 1
        )
        network = Classifier.initial(points, units, int(classes.max()) + 1, generator, stack)
        if stack:  # so that the first updates do not push random errors into the encoder
            network.layers[-1][0].zero_()
        shared: dict[str, Any] = {
            "examples": points[chosen],
            "labels": classes[chosen],
            "parameters": network.parameters,
            "classifier": network,
            "held_out": valid,
            "smoothing": settings.smoothing,
        }
        objective = ClassifierObjective(**shared)
        if bases is not None:
            objective = TangentObjective(
                **shared,
                points=points,
                tangents=bases,
                places=chosen,
                weight=weight,
                unlabelled=settings.unlabelled,
            )
        training = Training(updates=task.updates, batch_size=task.batch_size, learning_rate=rate)
        train(
            objective,
            training,
            generator,
            checkpoints(job, f"draw {draw}-{number}"),
            keep_best=True,
        )
        return network.predict

    named = [{"learning_rate": rate, "tangent_weight": weight} for rate, weight in settings.trials]
    select_model(job, errors, mistakes, examples, labels, task, seed, named, learn)
