"""Publish a trained model together with its chosen step size."""

from dataclasses import replace
from pathlib import Path

from contractive.stages.job import Job
from contractive.stages.tables import chosen_step_size
from contractive.storage import Model


def export(job: Job, exported: Path, /, *, trained: Path, steps: Path | None) -> None:
    replace(Model.load(trained), step_size=chosen_step_size(steps)).save(exported)
