"""Each chain's stationary distribution on one density in the plane."""

from pathlib import Path

from safetensors.torch import save_file

from contractive.jobs.job import Job
from contractive.numerics.random import random_generator
from contractive.plane.densities import DENSITIES
from contractive.plane.survey import Survey
from contractive.settings.lecture import Plane
from contractive.stages.helpers.tables import write_rows


def stationary(
    job: Job,
    *,
    table: Path,
    consistency: Path,
    extrema: Path,
    shown: Path,
    density: str,
    settings: Plane,
    seed: int,
) -> None:
    survey = Survey(DENSITIES[density], settings, random_generator(seed, density))
    rows, pictures = survey.chains()
    write_rows(table, rows)
    save_file(pictures, shown)
    write_rows(consistency, survey.consistency())
    write_rows(extrema, survey.extrema())
