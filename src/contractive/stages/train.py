"""Train one model on top of another, or on the data."""

from pathlib import Path
from typing import Any

from pydantic import ImportString

from contractive.data.dataset import Description
from contractive.families.model_file import Model
from contractive.models.stack import Stack
from contractive.models.training import CURVE_EXAMPLES
from contractive.numerics.random import random_generator, subsample
from contractive.settings import training as settings
from contractive.stages.checkpoints import checkpoints
from contractive.stages.job import Job
from contractive.stages.loading import Rows
from contractive.stages.tables import chosen_row, write_rows


def train(
    job: Job,
    trained: Path,
    curve: Path,
    /,
    *,
    learner: ImportString[Any],
    data: Path,
    below: Path | None,
    model: settings.Model,
    chain: str,
    contractions: Path | None,
    seed: int,
) -> None:
    if contractions and model.kind == "cae":
        factor = float(chosen_row(contractions)["factor"])
        model = model.model_copy(update={"contraction": factor * model.contraction})
    rows, description = Rows(data, job.device), Description.load(data)
    base = Model.load(below, job.device) if below else Model(Stack([]))
    # Keyed by depth and not by name, so that CAE-2 and CAE-2p start from the same weights.
    generator = random_generator(seed, f"layer {len(base.stack.layers)}", job.device)
    held_out = subsample(rows["valid"], CURVE_EXAMPLES)
    stack, points = learner.fit(
        base.stack, rows["train"], held_out, model, generator, checkpoints(job)
    )
    history = [*base.settings, model.model_dump() | {"seed": seed}]
    level = model.corruption.level if model.kind == "dae" else None
    Model(stack, history, description.image_shape, description.scaling, chain, level).save(trained)
    write_rows(curve, points)
