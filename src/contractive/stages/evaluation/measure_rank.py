"""The numerical rank of J along a chain. The ergodicity theorem needs it to be the number of units."""

from pathlib import Path

import torch

from contractive.evaluation.spectrum import jacobian, numerical_rank
from contractive.jobs.job import Job
from contractive.models.file import Model
from contractive.numerics.random import subsample
from contractive.stages.helpers.loading import load_samples
from contractive.stages.helpers.tables import (
    write_rows,
)

_POINTS = 10


def measure_rank(job: Job, *, trained: Path, samples: Path, ranks: Path) -> None:
    stack, chain = Model.load(trained, job.device).network, load_samples(samples, job.device)
    sizes = {
        "units": len(stack.layers[-1].weight),
        "narrowest": min(min(own.weight.shape) for own in stack.layers),
    }
    rows = []
    for step in subsample(torch.arange(len(chain)), _POINTS).tolist():
        double, single = numerical_rank(
            jacobian(stack, chain[step]), [torch.float64, torch.float32]
        )
        rows.append({"step": step, **sizes, "rank": double, "rank_float32": single})
    write_rows(ranks, rows)
