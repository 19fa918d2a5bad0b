"""The leading tangents at a few points, to be shown."""

from pathlib import Path

from safetensors.torch import save_file

from contractive.evaluation.tangents import tangents
from contractive.jobs.job import Job
from contractive.models.file import Model
from contractive.numerics.random import random_generator, subsample
from contractive.stages.helpers.loading import Examples, load_samples

_POINTS, _TANGENTS = 4, 15


def find_tangents(
    job: Job, *, data: Path, trained: Path, samples: Path | None = None, found: Path
) -> None:
    """At test examples or, where those may not be shown, at the chain's `samples`."""
    source = load_samples(samples, job.device) if samples else Examples(data, job.device)["test"]
    points, stack = subsample(source, _POINTS), Model.load(trained, job.device).network
    directions, values = tangents(
        stack, points, _TANGENTS, random_generator(0, "tangents", job.device)
    )
    save_file(
        {"points": points, "tangents": directions.contiguous(), "values": values.contiguous()},
        found,
    )
