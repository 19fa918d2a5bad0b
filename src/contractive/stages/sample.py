"""Draw a sampler's samples by each protocol, and follow its reconstruction error on the way."""

import math
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor

from contractive.families.model_file import Model
from contractive.models.cae import reconstruction_error
from contractive.numerics.random import random_generator, shuffled, uniform
from contractive.sampling.chains import collect, start
from contractive.settings.sampling import Sampling
from contractive.stages.job import Job
from contractive.stages.loading import Rows
from contractive.stages.tables import chosen_step_size

_TRACED_STEPS = 200


def sample(
    job: Job,
    samples: Path,
    others: Path,
    errors: Path,
    /,
    *,
    data: Path,
    trained: Path,
    steps: Path | None,
    chain: str,
    sampling: Sampling,
    seed: int,
) -> None:
    """`samples` is the first single chain; `others` has the rest, and the pooled short chains."""
    model = Model.load(trained, job.device)
    stack, step_size = model.stack, chosen_step_size(steps) or model.step_size
    generator = random_generator(seed, "sample", job.device)

    noise = uniform((sampling.chains, stack.width), generator)
    singles = collect(
        start(chain, stack, noise, step_size, generator), sampling.samples, sampling.burn_in
    )
    np.save(samples, singles[0].cpu().numpy())

    valid, count = Rows(data, job.device)["valid"], sampling.many_chains
    real = valid[shuffled(max(count, len(valid)), generator)[:count] % len(valid)]
    many = start(
        chain, stack, torch.cat([uniform(real.shape, generator), real]), step_size, generator
    )
    traced = min(_TRACED_STEPS, sampling.burn_in)
    trace = torch.stack([reconstruction_error(stack, state) for state in islice(many, traced)], 1)
    pooled = collect(many, math.ceil(sampling.samples / count), sampling.burn_in - traced)
    settled = torch.stack([reconstruction_error(stack, states) for states in pooled[count:]])
    _save(errors, {"noise": trace[:count], "data": trace[count:], "settled": settled})

    from_noise, from_data = pooled.view(2, -1, stack.width)[:, : sampling.samples]
    sets = {"one chain": singles[1:], "many from noise": from_noise, "many from data": from_data}
    _save(others, {name: states.half() for name, states in sets.items()})


def _save(path: Path, tensors: dict[str, Tensor]) -> None:
    save_file({name: tensor.clone() for name, tensor in tensors.items()}, path)
