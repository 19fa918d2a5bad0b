"""The test error of k nearest neighbours, or of a support vector machine, on one of the tasks."""

from pathlib import Path

from torch import Tensor

from contractive.evaluation.baselines import Predictor, knn, svm
from contractive.jobs.job import Job
from contractive.models.labelled import Labelled
from contractive.settings.lecture import Baseline, Schedule
from contractive.stages.helpers.loading import Examples
from contractive.stages.helpers.model_selection import select_model


def fit_baseline(
    job: Job,
    *,
    errors: Path,
    mistakes: Path,
    data: Path,
    settings: Baseline,
    labels: str,
    task: Schedule,
    seed: int,
) -> None:
    examples = Examples(data, job.device)
    fit, setting = {"knn": (knn, "neighbours"), "svm": (svm, "cost")}[settings.kind]

    def learn(draw: int, number: int, chosen: Tensor, valid: Labelled) -> Predictor:
        return fit(examples.labelled("train").where(chosen), settings.trials[number])

    trials = [{setting: value} for value in settings.trials]
    select_model(job, errors, mistakes, examples, labels, task, seed, trials, learn)
