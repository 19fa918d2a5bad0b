"""Draw a sampler's samples by each protocol, and follow its reconstruction error on the way."""

import math
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor

from contractive.jobs.job import Job
from contractive.models.cae import reconstruction_error
from contractive.models.file import Model
from contractive.models.stack import Stack
from contractive.numerics.random import random_generator, shuffled, uniform
from contractive.sampling.chains import collect
from contractive.settings.sampling import Sampling
from contractive.stages.helpers.loading import Examples
from contractive.stages.helpers.tables import chosen_step_size

_TRACED_STEPS = 200


def sample(
    job: Job,
    *,
    samples: Path,
    others: Path,
    errors: Path,
    data: Path,
    trained: Path,
    steps: Path | None = None,
    chain: str,
    sampling: Sampling,
    seed: int,
) -> None:
    """`samples` is the first single chain; `others` has the rest, and the pooled short chains."""
    model = Model.load(trained, job.device)
    stack, step_size = model.network, chosen_step_size(steps) or model.step_size
    generator = random_generator(seed, "sample", job.device)

    noise = uniform((sampling.chains, stack.width), generator)
    singles = collect(
        model.start(chain, noise, step_size, generator), sampling.samples, sampling.burn_in
    )
    np.save(samples, singles[0].cpu().numpy())

    valid, count = Examples(data, job.device)["valid"], sampling.many_chains
    real = valid[shuffled(max(count, len(valid)), generator)[:count] % len(valid)]
    many = model.start(
        chain, torch.cat([uniform(real.shape, generator), real]), step_size, generator
    )
    traced = min(_TRACED_STEPS, sampling.burn_in)
    error = (
        partial(reconstruction_error, stack) if isinstance(stack, Stack) else lambda x: 0 * x[:, 0]
    )
    trace = torch.stack([error(state) for state in islice(many, traced)], 1)
    pooled = collect(many, math.ceil(sampling.samples / count), sampling.burn_in - traced)
    settled = torch.stack([error(states) for states in pooled[count:]])
    _save(errors, {"noise": trace[:count], "data": trace[count:], "settled": settled})

    from_noise, from_data = pooled.view(2, -1, stack.width)[:, : sampling.samples]
    sets = {"one chain": singles[1:], "many from noise": from_noise, "many from data": from_data}
    _save(others, {name: states.half() for name, states in sets.items()})


def _save(path: Path, tensors: dict[str, Tensor]) -> None:
    save_file({name: tensor.clone() for name, tensor in tensors.items()}, path)
