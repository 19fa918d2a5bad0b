"""Draw as many samples as Table 1 has in other ways, to show whether the way matters."""

import math
from pathlib import Path

import torch
from safetensors.torch import save_file

from contractive.jobs.job import Job
from contractive.models.file import Model
from contractive.numerics.random import random_generator, shuffled, uniform
from contractive.sampling.chains import collect
from contractive.settings.sampling import (
    Sampling,
)
from contractive.stages.helpers.loading import Examples
from contractive.stages.helpers.tables import (
    chosen_step_size,
)


def other_chains(
    job: Job,
    *,
    data: Path,
    trained: Path,
    steps: Path | None = None,
    others: Path,
    chain: str,
    sampling: Sampling,
    seed: int,
) -> None:
    """More single chains, and many short ones from noise and from data; each is (sets, n, d)."""
    model, valid = Model.load(trained, job.device), Examples(data, job.device)["valid"]
    step_size, (held_out, width) = chosen_step_size(steps) or model.step_size, valid.shape
    generator, count = random_generator(seed, "other chains", job.device), sampling.many_chains

    def draw(states: torch.Tensor, length: int) -> torch.Tensor:
        return collect(model.start(chain, states, step_size, generator), length, sampling.burn_in)

    sets = {"one chain": draw(uniform((sampling.chains - 1, width), generator), sampling.samples)}
    real = valid[shuffled(max(count, held_out), generator)[:count] % held_out]
    many = draw(
        torch.cat([uniform(real.shape, generator), real]), math.ceil(sampling.samples / count)
    )
    sets["many from noise"], sets["many from data"] = many.view(2, 1, -1, width)[
        :, :, : sampling.samples
    ]
    save_file({name: states.half() for name, states in sets.items()}, others)
