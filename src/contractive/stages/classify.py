"""Table 3: one model's test error in each fold, after a search on that fold's validation rows."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path

import torch

from contractive.data.dataset import FOLDS, Role, stratified_folds
from contractive.families.model_file import Model
from contractive.models.classifier import Classifier, Labelled, fit
from contractive.numerics.random import random_generator
from contractive.settings.study import Classification
from contractive.settings.training import Network
from contractive.stages.checkpoints import checkpoints, remembered
from contractive.stages.job import Job
from contractive.stages.loading import Rows
from contractive.stages.tables import write_rows


def classify(
    job: Job,
    errors: Path,
    /,
    *,
    data: Path,
    trained: Path | None,
    units: list[int],
    settings: Classification,
    seed: int,
) -> None:
    """The hidden layers, of these `units`, start from the `trained` stack or else at random."""
    rows = Rows(data, job.device)
    if "test_labels" not in rows:
        write_rows(errors, [])  # the report says why
        return
    labelled = Labelled(rows["test"], rows["test_labels"].long())
    classes = int(labelled.labels.max()) + 1
    stack = Model.load(trained, job.device).stack if trained else None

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

    roles = _roles(rows)
    write_rows(errors, [remembered(job, f"fold {n}", partial(run, n)) for n in range(FOLDS)])


def _roles(rows: Rows) -> torch.Tensor:
    if "folds" in rows:
        return rows["folds"]
    return torch.from_numpy(stratified_folds(rows["test_labels"].cpu().numpy(), 0)).to(rows.device)


def _grid(settings: Classification, units: list[int]) -> Iterator[Network]:
    shared = settings.model_dump(include={"updates", "batch_size"})
    for rate, dropout in product(settings.learning_rates, settings.dropouts):
        yield Network(units=units, learning_rate=rate, dropout=dropout, **shared)
