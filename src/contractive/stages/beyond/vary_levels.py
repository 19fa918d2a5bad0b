"""One trained diffusion network as a denoising chain, with ever more levels of noise in a step."""

from pathlib import Path

from safetensors.torch import save_file

from contractive.evaluation.noise_levels import vary
from contractive.jobs.job import Job
from contractive.models.file import Model
from contractive.numerics.random import random_generator
from contractive.stages.helpers.judging import load_scorer
from contractive.stages.helpers.loading import Examples
from contractive.stages.helpers.tables import write_rows


def vary_levels(
    job: Job, *, data: Path, judge: Path, trained: Path, table: Path, shown: Path, seed: int
) -> None:
    model, generator = Model.load(trained, job.device), random_generator(seed, "levels", job.device)
    scorer = load_scorer(judge, Examples(data, job.device), "test")
    rows, pictures = vary(model.as_trained(generator.device), scorer, generator)
    write_rows(table, rows)
    save_file(pictures, shown)
