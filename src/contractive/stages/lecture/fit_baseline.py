"""The test error of k nearest neighbours, or of a support vector machine, on one of the tasks."""

from pathlib import Path

from torch import Tensor

from contractive.evaluation.baselines import knn, svm
from contractive.evaluation.model_selection import Predictor
from contractive.jobs.job import Job
from contractive.settings.lecture import Baseline, Schedule
from contractive.stages.helpers.model_selection import Task


def fit_baseline(
    job: Job,
    *,
    errors: Path,
    mistakes: Path,
    data: Path,
    settings: Baseline,
    labels: str,
    schedule: Schedule,
    seed: int,
) -> None:
    task = Task(job, data, labels, schedule, seed)
    fit, key = (knn, "neighbours") if settings.kind == "knn" else (svm, "cost")

    def learn(name: str, trial: dict[str, float], places: Tensor) -> Predictor:
        return fit(task.pool.where(places), int(trial[key]))

    task.run(learn, [{key: value} for value in settings.trials], None, errors, mistakes)
