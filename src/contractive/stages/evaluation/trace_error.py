"""Figure 3: the reconstruction error along a chain from noise, beside that of its later states."""

from pathlib import Path

from contractive.jobs.job import Job
from contractive.models.cae import reconstruction_error
from contractive.models.file import Model
from contractive.numerics.random import random_generator, subsample, uniform
from contractive.sampling.chains import collect
from contractive.stages.helpers.loading import load_samples
from contractive.stages.helpers.tables import chosen_step_size, write_rows

_STEPS = 200


def trace_error(
    job: Job, *, trained: Path, steps: Path, samples: Path, trace: Path, chain: str, seed: int
) -> None:
    model, generator = Model.load(trained, job.device), random_generator(seed, "trace", job.device)
    noise = uniform((1, model.network.width), generator)
    (early,) = collect(model.start(chain, noise, chosen_step_size(steps), generator), _STEPS)
    late = reconstruction_error(model.network, subsample(load_samples(samples, job.device), 2000))
    band = {"band_low": float(late.quantile(0.025)), "band_high": float(late.quantile(0.975))}
    errors = reconstruction_error(model.network, early).tolist()
    write_rows(trace, [{"step": step, "error": own, **band} for step, own in enumerate(errors, 1)])
