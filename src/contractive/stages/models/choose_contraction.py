"""Choose λ for data that nobody has tuned for, by how short pilot runs sample on validation examples."""

import logging
from dataclasses import asdict
from pathlib import Path

from contractive.evaluation.step_search import Search, choose
from contractive.evaluation.strays import Reference
from contractive.jobs.job import Job
from contractive.models import cae
from contractive.models.stack import Stack
from contractive.models.training import CURVE_EXAMPLES
from contractive.numerics.random import random_generator, subsample
from contractive.settings.sampling import ContractionSearch
from contractive.settings.stacks import CAE
from contractive.stages.helpers.checkpoints import checkpoints
from contractive.stages.helpers.loading import Examples
from contractive.stages.helpers.tables import write_rows

log = logging.getLogger(__name__)


def choose_contraction(
    job: Job,
    *,
    table: Path,
    data: Path,
    layers: list[CAE],
    settings: ContractionSearch,
    seed: int,
) -> None:
    examples = Examples(data, job.device)
    train, valid = examples["train"], examples["valid"]
    reference = Reference(train, examples.classes("train"), valid)
    # A CAE keeps the directions whose variance outweighs λ, so the variance sets λ's scale.
    variance = float(subsample(train, 10_000).var(0).sum())
    contractions = [float(f"{share * variance:.2g}") for share in settings.shares]
    trials, tried = [], []
    for contraction in contractions:
        factor = contraction / layers[0].contraction
        stack = Stack([])
        for depth, layer in enumerate(layers):
            changes = {"contraction": factor * layer.contraction, "updates": settings.updates}
            generator, saved = (
                random_generator(seed, f"layer {depth}", job.device),
                checkpoints(job, f"{factor}-{depth}"),
            )
            stack, _ = cae.fit(
                stack,
                train,
                subsample(valid, CURVE_EXAMPLES),
                layer.model_copy(update=changes),
                generator,
                saved,
            )
        search = Search(
            "jacobian",
            stack,
            valid,
            reference,
            settings,
            random_generator(seed, "pilot", job.device),
        )
        trials.append(search.run(settings)[1])
        log.info("λ = %g scores %.1f", contraction, trials[-1].log_likelihood)
        tried.append({"contraction": contraction, "factor": factor})
    best = choose(trials, settings.max_strays)
    write_rows(
        table,
        [
            row | asdict(trial) | {"chosen": trial is best}
            for row, trial in zip(tried, trials, strict=True)
        ],
    )
