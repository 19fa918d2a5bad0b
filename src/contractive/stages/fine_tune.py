"""A network's test error on one of the lecture's tasks: the MLP, the DBN, the CAE or the MTC."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from contractive.families.model_file import Model
from contractive.models.classifier import Classifier, ClassifierObjective, Labelled
from contractive.models.tangent_classifier import TangentObjective
from contractive.models.training import train
from contractive.numerics.random import random_generator
from contractive.settings.lecture import Labels, Schedule
from contractive.settings.training import Training
from contractive.stages.checkpoints import checkpoints
from contractive.stages.contest import contest
from contractive.stages.job import Job
from contractive.stages.loading import Rows

_MOST_EPOCHS = 20


def fine_tune(
    job: Job,
    errors: Path,
    mistakes: Path,
    /,
    *,
    data: Path,
    trained: Path | None,
    units: list[int],
    tangents: Path | None,
    unlabelled: bool,
    smoothing: float,
    count: int | None,
    labels: Labels,
    schedule: Schedule,
    trials: list[tuple[float, float]],
    seed: int,
) -> None:
    """The hidden layers, of these `units`, start from the `trained` stack or else at random."""
    rows = Rows(data, job.device)
    points, classes = rows.labelled("train")
    stack = Model.load(trained, job.device).stack if trained else None
    bases = torch.from_numpy(np.load(tangents)).to(job.device) if tangents else None

    def learn(
        draw: int, number: int, chosen: Tensor, valid: Labelled
    ) -> Callable[[Tensor], Tensor]:
        (rate, weight), generator = (
            trials[number],
            random_generator(draw, "fine-tuning", job.device),
        )
        # Each epoch ends with a look at the validation rows, so a few labels pass many times in one.
        seen = schedule.updates * schedule.batch_size
        chosen = chosen.repeat(math.ceil(seen / _MOST_EPOCHS / len(chosen)) if count else 1)
        network = Classifier.initial(points, units, int(classes.max()) + 1, generator, stack)
        if stack:  # so that the first updates do not push random errors into the encoder
            network.layers[-1][0].zero_()
        shared: dict[str, Any] = {
            "examples": points[chosen],
            "labels": classes[chosen],
            "parameters": network.parameters,
            "classifier": network,
            "held_out": valid,
            "smoothing": smoothing,
        }
        objective = ClassifierObjective(**shared)
        if bases is not None:
            objective = TangentObjective(
                **shared,
                points=points,
                tangents=bases,
                places=chosen,
                weight=weight,
                unlabelled=unlabelled,
            )
        training = Training(**schedule.model_dump(), learning_rate=rate)
        train(
            objective,
            training,
            generator,
            checkpoints(job, f"draw {draw}-{number}"),
            keep_best=True,
        )
        return network.predict

    named = [{"learning_rate": rate, "tangent_weight": weight} for rate, weight in trials]
    contest(job, errors, mistakes, rows, count, labels, seed, named, learn)
