"""Draw Table 1's samples: consecutive states of one chain from noise."""

import math
from itertools import islice
from pathlib import Path

import numpy as np
import torch

from contractive.jobs.job import Job
from contractive.models.file import Model
from contractive.numerics.random import random_generator, uniform
from contractive.sampling.chains import collect
from contractive.settings.sampling import (
    ChainLength,
)
from contractive.stages.helpers.tables import (
    chosen_step_size,
)

_POOLED_CHAINS, _POOLED_STATES = 40, 25


def sample(
    job: Job,
    *,
    trained: Path,
    steps: Path | None = None,
    samples: Path,
    pooled: Path,
    chain: str,
    length: ChainLength,
    seed: int,
) -> None:
    """`pooled` has a few states each of many more chains. They show what this one might visit."""
    model = Model.load(trained, job.device)
    step_size = chosen_step_size(steps) or model.step_size
    generator = random_generator(seed, "sample", job.device)
    one, many = (
        model.start(chain, uniform((count, model.network.width), generator), step_size, generator)
        for count in (1, _POOLED_CHAINS)
    )
    np.save(samples, collect(one, length.samples, length.burn_in)[0].cpu().numpy())
    half = math.ceil(length.burn_in / 2)
    late = islice(many, half, 2 * half, math.ceil(half / _POOLED_STATES))
    np.save(pooled, torch.cat(list(late)).half().cpu().numpy())
