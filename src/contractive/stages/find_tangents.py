"""The leading tangents at a few points, to be shown."""

from pathlib import Path

from safetensors.torch import save_file

from contractive.data.dataset import Description
from contractive.evaluation.tangents import tangents
from contractive.families.model_file import Model
from contractive.numerics.random import random_generator, subsample
from contractive.stages.job import Job
from contractive.stages.loading import Rows, load_chains

_POINTS, _TANGENTS = 4, 15


def find_tangents(job: Job, found: Path, /, *, data: Path, trained: Path, samples: Path) -> None:
    """At test rows or, where those are photographs of people, at `samples`."""
    if Description.load(data).faces:
        (rows,) = load_chains(samples, None, job.device)["one chain"]
    else:
        rows = Rows(data, job.device)["test"]
    points = subsample(rows, _POINTS)
    stack = Model.load(trained, job.device).stack
    directions, values = tangents(
        stack, points, _TANGENTS, random_generator(0, "tangents", job.device)
    )
    save_file(
        {"points": points, "tangents": directions.contiguous(), "values": values.contiguous()},
        found,
    )
