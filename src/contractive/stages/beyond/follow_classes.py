"""How CAE-2's chain flows between the classes."""

from pathlib import Path

from contractive.evaluation.class_flow import class_flow
from contractive.jobs.job import Job
from contractive.models.file import Model
from contractive.models.labelled import Labelled
from contractive.models.training import product_type
from contractive.numerics.random import random_generator, subsample
from contractive.stages.helpers.judging import load_judge
from contractive.stages.helpers.loading import Examples
from contractive.stages.helpers.tables import chosen_row, write_columns

_CHAINS = 400


def follow_classes(
    job: Job, *, data: Path, judge: Path, trained: Path, steps: Path, table: Path, seed: int
) -> None:
    examples, model = Examples(data, job.device), Model.load(trained, job.device)
    real = Labelled(*(subsample(own, _CHAINS) for own in examples.labelled("valid")))
    dtype = product_type(model.settings[-1]["precision"], real.examples.device)
    stack, step_size = model.network.with_weight_type(dtype), float(chosen_row(steps)["step_size"])
    generator = random_generator(seed, "classes", job.device)
    write_columns(table, class_flow(stack, step_size, load_judge(judge, examples), real, generator))
