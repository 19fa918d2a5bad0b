"""The numerical rank of JJᵀ along a chain, which the ergodicity theorem needs to be full."""

from pathlib import Path

import torch

from contractive.evaluation.spectrum import gram_rank, jacobian
from contractive.jobs.job import Job
from contractive.models.file import Model
from contractive.numerics.random import subsample
from contractive.stages.helpers.loading import load_chains
from contractive.stages.helpers.tables import write_rows

_POINTS = 10


def measure_rank(job: Job, *, ranks: Path, trained: Path, samples: Path) -> None:
    stack = Model.load(trained, job.device).network
    (chain,) = load_chains(samples, None, job.device)["one chain"]
    rows = []
    for step in subsample(torch.arange(len(chain)), _POINTS).tolist():
        matrix = jacobian(stack, chain[step])
        values, units = torch.linalg.svdvals(matrix), len(matrix)
        double, single = (gram_rank(values, units, kind) for kind in (torch.float64, torch.float32))
        rows.append({"step": step, "units": units, "rank": double, "rank_float32": single})
    write_rows(ranks, rows)
