"""The test error of k nearest neighbours, or of a support vector machine, on one of the tasks."""

from pathlib import Path

from torch import Tensor

from contractive.evaluation.baselines import Predictor, knn, svm
from contractive.models.classifier import Labelled
from contractive.settings.lecture import Baseline, Labels
from contractive.stages.contest import contest
from contractive.stages.job import Job
from contractive.stages.loading import Rows


def fit_baseline(
    job: Job,
    errors: Path,
    mistakes: Path,
    /,
    *,
    data: Path,
    baseline: Baseline,
    count: int | None,
    labels: Labels,
    seed: int,
) -> None:
    rows = Rows(data, job.device)
    fit, setting = {"knn": (knn, "neighbours"), "svm": (svm, "cost")}[baseline.kind]

    def learn(draw: int, number: int, chosen: Tensor, valid: Labelled) -> Predictor:
        return fit(Labelled(*rows.labelled("train")).where(chosen), baseline.trials[number])

    trials = [{setting: value} for value in baseline.trials]
    contest(job, errors, mistakes, rows, count, labels, seed, trials, learn)
