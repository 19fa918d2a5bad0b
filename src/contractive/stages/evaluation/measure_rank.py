"""The numerical rank of J along a chain. The ergodicity theorem needs it to be the number of units."""

from pathlib import Path

import torch

from contractive.evaluation.spectrum import jacobian, numerical_rank
from contractive.jobs.job import Job
from contractive.models.file import Model
from contractive.numerics.random import random_generator, uniform
from contractive.sampling.chains import collect
from contractive.stages.helpers.tables import chosen_step_size, write_rows

_POINTS, _BURN_IN = 10, 500


def measure_rank(job: Job, *, trained: Path, steps: Path, ranks: Path, seed: int) -> None:
    """At the last states of a few chains from noise."""
    model, generator = Model.load(trained, job.device), random_generator(seed, "rank", job.device)
    stack, noise = model.network, uniform((_POINTS, model.network.width), generator)
    chains = model.start("jacobian", noise, chosen_step_size(steps), generator)
    sizes = {
        "units": len(stack.layers[-1].weight),
        "narrowest": min(min(own.weight.shape) for own in stack.layers),
    }
    rows = []
    for point, state in enumerate(collect(chains, 1, _BURN_IN)[:, 0]):
        double, single = numerical_rank(jacobian(stack, state), [torch.float64, torch.float32])
        rows.append({"point": point, **sizes, "rank": double, "rank_float32": single})
    write_rows(ranks, rows)
