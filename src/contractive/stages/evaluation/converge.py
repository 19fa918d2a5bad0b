"""How many steps chains from noise take to be distributed as the long run is."""

from dataclasses import asdict
from functools import partial
from pathlib import Path

from contractive.evaluation.convergence import convergence
from contractive.jobs.job import Job
from contractive.models.file import Model
from contractive.numerics.random import random_generator
from contractive.settings.sampling import ConvergenceTest
from contractive.stages.helpers.judging import load_judge
from contractive.stages.helpers.loading import Examples
from contractive.stages.helpers.tables import chosen_step_size, write_rows


def converge(
    job: Job,
    *,
    data: Path,
    judge: Path,
    trained: Path,
    steps: Path | None = None,
    table: Path,
    chain: str,
    settings: ConvergenceTest,
    seed: int,
) -> None:
    examples, model = Examples(data, job.device), Model.load(trained, job.device)
    generator = random_generator(seed, "convergence", job.device)
    step_size = chosen_step_size(steps) or model.step_size
    start = partial(model.start, chain, step_size=step_size, generator=generator)
    found = convergence(
        start, load_judge(judge, examples).describe, examples["valid"], settings, generator
    )
    summary = asdict(found) | {"converged_at": found.steps, "chains": settings.chains}
    del summary["curve"]
    write_rows(table, [{"step": n, "distance": own, **summary} for n, own in found.curve.items()])
