"""Table 3: one model's test error in each fold, after a search on that fold's validation examples."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path

import torch

from contractive.data.dataset import FOLDS, Role, stratified_folds
from contractive.jobs.job import Job
from contractive.models.classifier import Classifier, fit
from contractive.models.file import Model
from contractive.models.labelled import Labelled
from contractive.numerics.random import random_generator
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
    units: list[int],
    settings: Classification,
    seed: int,
) -> None:
    """The hidden layers, of these `units`, start from the `trained` stack or else at random."""
    examples = Examples(data, job.device)
    if "test_labels" not in examples:
        write_rows(errors, [])  # the report says why
        return
    labelled = Labelled(examples["test"], examples["test_labels"].long())
    classes = int(labelled.labels.max()) + 1
    stack = Model.load(trained, job.device).network if trained else None

    def run(fold: int) -> dict[str, float]:
        train, valid, test = (labelled.where(roles[:, fold] == role) for role in Role)
        trials = []
        for number, network in enumerate(_grid(settings, units)):
            generator = random_generator(seed, f"fold {fold}", job.device)
            classifier = Classifier.initial(train.examples, units, classes, generator, stack)
            fit(
                classifier,
                train,
                valid,
                network,
                generator,
                checkpoints(job, f"fold {fold}-{number}"),
            )
            trials.append((classifier.error(valid), network, classifier))
        validation_error, network, best = min(trials, key=lambda trial: trial[0])
        choice = network.model_dump(include={"learning_rate", "dropout"})
        return {
            "fold": fold,
            "error": best.error(test),
            "validation_error": validation_error,
        } | choice

    roles = _roles(examples)
    write_rows(errors, [remembered(job, f"fold {n}", partial(run, n)) for n in range(FOLDS)])


def _roles(examples: Examples) -> torch.Tensor:
    if "folds" in examples:
        return examples["folds"]
    return torch.from_numpy(stratified_folds(examples["test_labels"].cpu().numpy(), 0)).to(
        examples.device
    )


def _grid(settings: Classification, units: list[int]) -> Iterator[Network]:
    shared = settings.model_dump(include={"updates", "batch_size"})
    for rate, dropout in product(settings.learning_rates, settings.dropouts):
        yield Network(units=units, learning_rate=rate, dropout=dropout, **shared)
