"""What the lecture's classifiers share: draws of labels, a search, and one look at the test examples."""

import csv
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from contractive.errors import UserError
from contractive.evaluation.model_selection import Predictor, best_trial, mistakes, percentage
from contractive.jobs.job import Job
from contractive.models.classifier import balanced_draw
from contractive.models.labelled import Labelled
from contractive.numerics.random import random_generator, subsample
from contractive.settings.lecture import Schedule
from contractive.stages.helpers.checkpoints import remembered
from contractive.stages.helpers.loading import Examples
from contractive.stages.helpers.tables import write_rows

Learner = Callable[[str, dict[str, float], Tensor], Predictor]  # from a name, a trial and places


class Task:
    """Its `pool` is the training examples and then the validation ones, which only a refit uses."""

    def __init__(self, job: Job, data: Path, size: str, schedule: Schedule, seed: int) -> None:
        self.job, self.schedule, self.seed = job, schedule, seed
        train, valid, self.test = map(
            Examples(data, job.device).labelled, ("train", "valid", "test")
        )
        self.pool = Labelled(*map(torch.cat, zip(train, valid, strict=True)))
        self.valid = Labelled(*(subsample(own, schedule.validation_labels) for own in valid))
        self.labels, most = train.labels, len(train.labels)
        self.count = most if size == "all" else int(size)
        if self.count > most:
            raise UserError(f"lecture: a task asks for {self.count:,} labels, of {most:,}")

    def run(
        self,
        learn: Learner,
        trials: Sequence[dict[str, float]],
        searched: Path | None,
        errors: Path,
        wrong: Path,
    ) -> None:
        """Write each draw's test error, and its mistakes, (draws, n). `searched` settles the trial."""
        numbers = list(range(len(trials)))
        if searched:
            numbers = [int(next(csv.DictReader(searched.read_text().splitlines()))["trial"])]

        def one(draw: int) -> dict[str, Any]:
            generator = random_generator(self.seed, f"labels {draw}", self.job.device)
            places = balanced_draw(self.labels, self.count, generator)
            row: dict[str, Any] = {"trial": numbers[0]}
            if not (searched and self.schedule.refit):
                tried = [learn(f"draw {draw}-{n}", trials[n], places) for n in numbers]
                best, error = best_trial(tried, self.valid)
                predict, row = tried[best], {"trial": numbers[best], "validation_error": error}
            if self.schedule.refit:
                places = torch.arange(len(self.pool.labels), device=self.job.device)
                predict = learn(f"draw {draw}-refit", trials[row["trial"]], places)
            found = mistakes(predict, self.test)
            return {
                "labels": len(places),
                "error": percentage(found),
                "draw": draw,
                "validation_labels": len(self.valid.labels),
                "trials": len(trials),
                **row,
                **trials[row["trial"]],
                "wrong": found.tolist(),
            }

        draws = range(self.schedule.draws)
        results = [remembered(self.job, f"draw {draw}", partial(one, draw)) for draw in draws]
        np.save(wrong, [result.pop("wrong") for result in results])
        write_rows(errors, results)
