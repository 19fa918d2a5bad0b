"""Table 3: one model's test error in each fold, after a search on that fold's validation examples."""

from functools import partial
from itertools import product
from pathlib import Path

import torch

from contractive.data.dataset import FOLDS, Role, stratified_folds
from contractive.evaluation.baselines import svm
from contractive.evaluation.model_selection import Predictor, best_trial, mistakes, percentage
from contractive.jobs.job import Job
from contractive.models.classifier import Classifier, fit
from contractive.models.file import Model
from contractive.models.labelled import Labelled
from contractive.numerics.random import random_generator, subsample
from contractive.settings.study import Classification
from contractive.settings.training import Network
from contractive.stages.helpers.checkpoints import checkpoints, remembered
from contractive.stages.helpers.loading import Examples
from contractive.stages.helpers.tables import write_rows


def classify(
    job: Job,
    *,
    errors: Path,
    data: Path,
    trained: Path | None = None,
    units: list[int] | None,
    settings: Classification,
    seed: int,
) -> None:
    """The hidden layers start from the `trained` stack, or at random. No `units` is the SVM."""
    examples = Examples(data, job.device)
    if "test_labels" not in examples:
        return write_rows(errors, [])  # the report says why
    labelled = Labelled(examples["test"], examples["test_labels"].long())
    if "folds" in examples:
        roles = examples["folds"]
    else:
        labelled = Labelled(*(subsample(own, settings.labels or len(own)) for own in labelled))
        roles = torch.tensor(stratified_folds(labelled.labels.cpu().numpy(), 0), device=job.device)
    classes = int(labelled.labels.max()) + 1
    stack = Model.load(trained, job.device).network if trained else None
    grid = list(product(settings.learning_rates, settings.dropouts))
    trials = [{"learning_rate": rate, "dropout": dropout} for rate, dropout in grid]
    if units is None:
        trials = [{"cost": cost} for cost in settings.svm_costs]

    def run(fold: int) -> dict[str, float]:
        train, valid, test = (labelled.where(roles[:, fold] == role) for role in Role)

        def learn(number: int, trial: dict[str, float]) -> Predictor:
            if units is None:
                return svm(train, trial["cost"])
            generator = random_generator(seed, f"fold {fold}", job.device)
            network = Classifier.initial(train.examples, units, classes, generator, stack)
            shared = settings.model_dump(include={"updates", "batch_size"})
            own = settings.model_dump(include={"output_rate", "patience"})
            training = Network.model_validate({"units": units} | shared | trial)
            saved = checkpoints(job, f"fold {fold}-{number}")
            return fit(network, train, valid, training, generator, saved, **own).predict

        tried = [learn(number, trial) for number, trial in enumerate(trials)]
        best, validation_error = best_trial(tried, valid)
        error = percentage(mistakes(tried[best], test))
        return {"fold": fold, "error": error, "validation_error": validation_error} | trials[best]

    write_rows(errors, [remembered(job, f"fold {n}", partial(run, n)) for n in range(FOLDS)])
