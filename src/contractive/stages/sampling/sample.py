"""Draw Table 1's samples: consecutive states of one chain from noise."""

from functools import partial
from pathlib import Path

import numpy as np

from contractive.jobs.job import Job
from contractive.models.file import Model
from contractive.numerics.random import random_generator
from contractive.sampling.protocols import one_chain, pooled_states
from contractive.settings.sampling import ChainLength
from contractive.stages.helpers.tables import chosen_step_size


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
    model, generator = Model.load(trained, job.device), random_generator(seed, "sample", job.device)
    step_size, width = chosen_step_size(steps) or model.step_size, model.network.width
    start = partial(model.start, chain, step_size=step_size, generator=generator)
    np.save(samples, one_chain(start, width, length, generator).cpu().numpy())
    np.save(pooled, pooled_states(start, width, length.burn_in, generator).half().cpu().numpy())
