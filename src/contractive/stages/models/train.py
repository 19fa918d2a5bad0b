"""Train one model on top of another, or on the data."""

import json
from pathlib import Path

from contractive.data.dataset import Description
from contractive.jobs.job import Job
from contractive.models.file import Model
from contractive.models.stack import Stack
from contractive.models.training import CURVE_EXAMPLES
from contractive.numerics.random import random_generator, subsample
from contractive.settings.family import ModelSettings
from contractive.stages.helpers.checkpoints import checkpoints
from contractive.stages.helpers.loading import Examples
from contractive.stages.helpers.tables import chosen_row, write_rows


def train(
    job: Job,
    *,
    data: Path,
    below: Path | None = None,
    pilots: Path | None = None,
    trained: Path,
    curve: Path,
    summary: Path,
    settings: ModelSettings,
    chain: str,
    seed: int,
) -> None:
    if pilots:
        key, factor = map(chosen_row(pilots).__getitem__, ["setting", "factor"])
        settings = settings.model_copy(update={key: float(factor) * getattr(settings, key)})
    examples, description = Examples(data, job.device), Description.load(data)
    base = Model.load(below, job.device) if below else Model(Stack([]))
    # Keyed by depth and not by name, so that CAE-2 and CAE-2p start from the same weights.
    generator = random_generator(seed, f"layer {len(base.settings)}", job.device)
    held_out = subsample(examples["valid"], CURVE_EXAMPLES)
    network, points = settings.function("fit")(
        base.network, examples["train"], held_out, settings, generator, checkpoints(job)
    )
    history = [*base.settings, settings.model_dump() | {"seed": seed}]
    shape, scaling = description.image_shape, description.scaling
    Model(network, history, shape, scaling, chain, settings.step_size).save(trained)
    write_rows(curve, points)
    write_rows(summary, [{"settings": json.dumps(settings.model_dump())}])
