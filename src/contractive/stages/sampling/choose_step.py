"""Score a sampler on validation examples over a range of step sizes, and mark the one to use."""

from pathlib import Path

from contractive.jobs.job import Job
from contractive.models.file import Model
from contractive.numerics.random import random_generator
from contractive.settings.sampling import ChainLength, StepSearch
from contractive.stages.helpers.judging import Selection
from contractive.stages.helpers.loading import Examples
from contractive.stages.helpers.tables import write_rows


def choose_step(
    job: Job,
    *,
    data: Path,
    judge: Path,
    trained: Path,
    steps: Path,
    chain: str,
    length: ChainLength,
    search: StepSearch,
    seed: int,
) -> None:
    selection = Selection(judge, Examples(data, job.device), search)
    generator = random_generator(seed, "step search", job.device)
    found = selection.search(Model.load(trained, job.device), chain, length, generator)
    write_rows(steps, selection.rows(*found))
