"""Publish a trained model together with its chosen step size."""

from dataclasses import replace
from pathlib import Path

from contractive.jobs.job import Job
from contractive.models.file import Model
from contractive.stages.helpers.tables import chosen_step_size


def export(job: Job, *, exported: Path, trained: Path, steps: Path | None = None) -> None:
    model = Model.load(trained)
    replace(model, step_size=chosen_step_size(steps) or model.step_size).save(exported)
