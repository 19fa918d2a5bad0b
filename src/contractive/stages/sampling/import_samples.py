"""Take in a file of samples from any other generator."""

from pathlib import Path

import numpy as np

from contractive.data.dataset import Description
from contractive.data.own.samples import read_samples
from contractive.jobs.job import Job
from contractive.stages.helpers.loading import Examples


def import_samples(job: Job, *, data: Path, samples: Path, source: Path) -> None:
    width = Examples(data, job.device)["valid"].shape[1]
    np.save(samples, read_samples(source, Description.load(data), width))
