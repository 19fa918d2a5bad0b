"""Score a sampler on validation examples over a range of step sizes, and mark the one to use."""

from dataclasses import asdict
from pathlib import Path

from contractive.evaluation.step_search import Search
from contractive.evaluation.strays import Reference
from contractive.jobs.job import Job
from contractive.models.file import Model
from contractive.numerics.random import random_generator
from contractive.settings.sampling import Sampling, StepSearch
from contractive.stages.helpers.loading import Examples
from contractive.stages.helpers.tables import write_rows


def choose_step(
    job: Job,
    *,
    steps: Path,
    data: Path,
    trained: Path,
    chain: str,
    sampling: Sampling,
    search: StepSearch,
    seed: int,
) -> None:
    examples, stack = Examples(data, job.device), Model.load(trained, job.device).network
    reference = Reference(examples["train"], examples.classes("train"), examples["valid"])
    generator = random_generator(seed, "step search", job.device)
    trials, chosen = Search(chain, stack, examples["valid"], reference, sampling, generator).run(
        search
    )
    marks = [
        {"too_many_strays": trial.strays > search.max_strays, "chosen": trial is chosen}
        for trial in trials
    ]
    write_rows(steps, [asdict(trial) | mark for trial, mark in zip(trials, marks, strict=True)])
