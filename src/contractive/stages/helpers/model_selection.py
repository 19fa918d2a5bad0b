"""What the lecture's classifiers share: draws of labels, a search, and one look at the test examples."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from contractive.errors import UserError
from contractive.jobs.job import Job
from contractive.models.classifier import balanced_draw
from contractive.models.labelled import Labelled
from contractive.numerics.random import random_generator, subsample
from contractive.settings.lecture import Schedule
from contractive.stages.helpers.checkpoints import remembered
from contractive.stages.helpers.loading import Examples
from contractive.stages.helpers.tables import write_rows

# From a draw's seed, a trial's number, the labelled training examples' indices and the validation
# rows, to a function that gives the class of each row.
Learner = Callable[[int, int, Tensor, Labelled], Callable[[Tensor], Tensor]]


def select_model(
    job: Job,
    errors: Path,
    mistakes: Path,
    examples: Examples,
    size: str,
    settings: Schedule,
    seed: int,
    trials: Sequence[dict[str, Any]],
    learn: Learner,
) -> None:
    """Write each draw's test error, and which test examples it gets wrong, (draws, n)."""
    labels = examples.classes("train")
    if (count := len(labels) if size == "all" else int(size)) > len(labels):
        raise UserError(f"lecture: a task asks for {count:,} labels, of {len(labels):,}")
    valid = Labelled(
        *(subsample(own, settings.validation_labels) for own in examples.labelled("valid"))
    )
    test = examples.labelled("test")

    def run(draw: int) -> dict[str, Any]:
        chosen = balanced_draw(labels, count, random_generator(draw, "labels", job.device))
        tried = [learn(draw, number, chosen, valid) for number in range(len(trials))]
        scores = [_percentage(predict(valid.examples) != valid.labels) for predict in tried]
        best = scores.index(min(scores))
        wrong = tried[best](test.examples) != test.labels
        return {
            "labels": count,
            "seed": draw,
            "error": _percentage(wrong),
            "validation_error": scores[best],
            "validation_labels": len(valid.labels),
            "trials": len(trials),
            **trials[best],
            "wrong": wrong.tolist(),
        }

    draws = range(seed, seed + settings.draws)
    results = [remembered(job, f"draw {draw}", partial(run, draw)) for draw in draws]
    np.save(mistakes, [result.pop("wrong") for result in results])
    write_rows(errors, results)


def _percentage(wrong: Tensor) -> float:
    return 100 * int(torch.count_nonzero(wrong)) / len(wrong)
