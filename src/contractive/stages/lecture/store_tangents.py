"""The leading tangents at every training example, for the Manifold Tangent Classifier."""

import logging
from pathlib import Path

import numpy as np

from contractive.evaluation.tangents import tangents
from contractive.jobs.job import Job
from contractive.models.file import Model
from contractive.models.training import product_type
from contractive.numerics.random import random_generator
from contractive.settings.lecture import Tangents
from contractive.settings.training import Precision
from contractive.stages.helpers.loading import Examples

log = logging.getLogger(__name__)

_PARTS = 20


def store_tangents(
    job: Job,
    *,
    stored: Path,
    data: Path,
    trained: Path,
    settings: Tangents,
    precision: Precision,
    seed: int,
) -> None:
    """They are float16, (n, count, d), and written a part at a time: MNIST's fill 1.2 GB."""
    examples, stack = Examples(data, job.device)["train"], Model.load(trained, job.device).network
    stack = stack.with_weight_type(product_type(precision, examples.device))
    generator = random_generator(seed, "tangents", job.device)
    shape = len(examples), min(settings.count, stack.width), stack.width
    with stored.open("wb") as file:
        header = {"descr": "<f2", "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(file, header)
        for number, part in enumerate(examples.chunk(_PARTS), 1):
            directions, _ = tangents(stack, part, settings.count, generator, settings.iterations)
            file.write(directions.half().cpu().numpy().tobytes())
            log.info("part %d of %d", number, _PARTS)
