"""How CAE-2's chain flows between the classes."""

from pathlib import Path

from contractive.evaluation.class_flow import class_flow
from contractive.jobs.job import Job
from contractive.models.file import Model
from contractive.models.labelled import Labelled
from contractive.numerics.random import random_generator, subsample
from contractive.stages.helpers.judging import load_judge
from contractive.stages.helpers.loading import Examples
from contractive.stages.helpers.tables import chosen_step_size, write_columns

_CHAINS = 400


def follow_classes(
    job: Job, *, data: Path, judge: Path, trained: Path, steps: Path, table: Path, seed: int
) -> None:
    examples, model = Examples(data, job.device), Model.load(trained, job.device)
    real = Labelled(*(subsample(own, _CHAINS) for own in examples.labelled("valid")))
    stack, step_size = model.as_trained(real.examples.device), chosen_step_size(steps)
    assert step_size
    generator = random_generator(seed, "classes", job.device)
    write_columns(table, class_flow(stack, step_size, load_judge(judge, examples), real, generator))
