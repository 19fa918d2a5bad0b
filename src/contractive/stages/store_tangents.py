"""The leading tangents at every training row, for the Manifold Tangent Classifier."""

import logging
from pathlib import Path

import numpy as np

from contractive.evaluation.tangents import tangents
from contractive.families.model_file import Model
from contractive.numerics.products import fastest_type
from contractive.numerics.random import random_generator
from contractive.stages.job import Job
from contractive.stages.loading import Rows

log = logging.getLogger(__name__)

_PARTS = 20


def store_tangents(
    job: Job, stored: Path, /, *, data: Path, trained: Path, count: int, iterations: int, seed: int
) -> None:
    """They are float16, (n, count, d), and written a part at a time: MNIST's fill 1.2 GB."""
    rows, generator = (
        Rows(data, job.device)["train"],
        random_generator(seed, "tangents", job.device),
    )
    stack = Model.load(trained, job.device).stack.with_weight_type(fastest_type(rows.device))
    shape = len(rows), min(count, stack.width), stack.width
    with stored.open("wb") as file:
        header = {"descr": "<f2", "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(file, header)
        for number, part in enumerate(rows.chunk(_PARTS), 1):
            directions, _ = tangents(stack, part, count, generator, iterations)
            file.write(directions.half().cpu().numpy().tobytes())
            log.info("part %d of %d", number, _PARTS)
