"""The processor's time for one state of a chain, among a hundred chains."""

from pathlib import Path

from contractive.evaluation.timing import seconds
from contractive.jobs.job import Job
from contractive.models.file import Model
from contractive.numerics.random import random_generator, uniform
from contractive.sampling.chains import collect
from contractive.stages.helpers.tables import chosen_step_size, write_rows

_CHAINS, _STEPS = 100, 30


def time_sampler(
    job: Job, *, trained: Path, steps: Path | None = None, table: Path, chain: str
) -> None:
    model, generator = Model.load(trained), random_generator(0, "time")
    noise = uniform((_CHAINS, model.network.width), generator)
    states = model.start(chain, noise, chosen_step_size(steps) or model.step_size, generator)
    collect(states, 2)  # the first steps of a process are slow
    write_rows(table, [{"seconds": seconds(lambda: collect(states, _STEPS)) / _CHAINS / _STEPS}])
