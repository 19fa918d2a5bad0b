"""The leading tangents at a few points, to be shown."""

from pathlib import Path

from safetensors.torch import save_file

from contractive.data.dataset import Description
from contractive.evaluation.tangents import tangents
from contractive.jobs.job import Job
from contractive.models.file import Model
from contractive.numerics.random import random_generator, subsample
from contractive.stages.helpers.loading import Examples, load_chains

_POINTS, _TANGENTS = 4, 15


def find_tangents(job: Job, *, found: Path, data: Path, trained: Path, samples: Path) -> None:
    """At test examples or, where those are photographs of people, at `samples`."""
    if Description.load(data).faces:
        (examples,) = load_chains(samples, None, job.device)["one chain"]
    else:
        examples = Examples(data, job.device)["test"]
    points = subsample(examples, _POINTS)
    stack = Model.load(trained, job.device).network
    directions, values = tangents(
        stack, points, _TANGENTS, random_generator(0, "tangents", job.device)
    )
    save_file(
        {"points": points, "tangents": directions.contiguous(), "values": values.contiguous()},
        found,
    )
