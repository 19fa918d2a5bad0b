"""Choose λ or a weight decay by how short pilot runs sample, judged on validation examples."""

import logging
from pathlib import Path

import numpy as np

from contractive.evaluation.step_search import choose
from contractive.jobs.job import Job
from contractive.models.file import Model
from contractive.models.stack import Stack
from contractive.models.training import CURVE_EXAMPLES
from contractive.numerics.random import random_generator, subsample
from contractive.settings.family import ModelSettings
from contractive.settings.sampling import ContractionSearch
from contractive.stages.helpers.checkpoints import checkpoints
from contractive.stages.helpers.judging import Selection
from contractive.stages.helpers.loading import Examples
from contractive.stages.helpers.tables import write_rows

log = logging.getLogger(__name__)


def choose_regulariser(
    job: Job,
    *,
    data: Path,
    judge: Path,
    table: Path,
    key: str,
    layers: list[ModelSettings],
    settings: ContractionSearch,
    seed: int,
) -> None:
    """`key` is the setting to search. The layers above keep their ratio to the first one's value."""
    examples = Examples(data, job.device)
    train, held_out = examples["train"], subsample(examples["valid"], CURVE_EXAMPLES)
    values = np.geomspace(*settings.weight_decays, len(settings.shares)).tolist()
    if key == "contraction":  # A CAE keeps the directions whose variance outweighs λ.
        values = [share * float(subsample(train, 10_000).var(0).sum()) for share in settings.shares]
    selection, trials, tried = Selection(judge, examples, settings), [], []
    for value in (float(f"{value:.2g}") for value in values):
        stack, factor = Stack([]), value / getattr(layers[0], key)
        for depth, layer in enumerate(layers):
            pilot = layer.model_copy(
                update={key: factor * getattr(layer, key), "updates": settings.updates}
            )
            generator = random_generator(seed, f"layer {depth}", job.device)
            saved = checkpoints(job, f"{value}-{depth}")
            stack, _ = pilot.function("fit")(stack, train, held_out, pilot, generator, saved)
        model, generator = (
            Model(stack, [pilot.model_dump()]),
            random_generator(seed, "pilot", job.device),
        )
        trials.append(selection.search(model, pilot.chains[0], settings, generator)[1])
        tried.append({"setting": key, key: value, "factor": factor})
        log.info("%s %g: mean distance %.3f", key, value, trials[-1].frechet)
    rows = selection.rows(trials, choose(trials, settings.max_strays, selection.gaussian))
    write_rows(table, [own | row for own, row in zip(tried, rows, strict=True)])
