"""Fetch, verify, split and preprocess a data set."""

import json
import os
import shlex
from pathlib import Path
from typing import Any

from pydantic import ImportString

from contractive.data.own.summary import what_was_read
from contractive.data.scaling import fit_contrast, normalise_contrast
from contractive.data.sources import DataError
from contractive.errors import UserError
from contractive.jobs.job import Job
from contractive.settings.data import Data
from contractive.stages.helpers.tables import write_rows


def prepare(
    job: Job,
    *,
    data: Path,
    summary: Path,
    reader: ImportString[Any],
    settings: Data,
    dataset: str,
) -> None:
    try:
        prepared = reader.read(settings)
    except DataError as fault:
        if settings.reader == "own":
            raise
        raise UserError(f"{fault}\n{_ways_round(dataset)}") from None
    description = prepared.description
    if settings.preprocessing != "none":
        description.scaling.update(fit_contrast(prepared.train, settings.preprocessing))
        for part in (prepared.train, prepared.valid, prepared.test):
            normalise_contrast(part, description.scaling)
    prepared.save(data)
    row = {
        **{part: len(getattr(prepared, part)) for part in ("train", "valid", "test")},
        "width": prepared.train.shape[1],
        "image_shape": json.dumps(description.image_shape),
        "scaling": json.dumps(description.scaling),
        "columns": json.dumps(description.columns),
        "repeats": description.repeats,
        "reader": settings.reader,
        "faces": description.faces,
        "what_was_read": what_was_read(description),
        "labelled": prepared.train_labels is not None,
    }
    write_rows(summary, [row])


def _ways_round(dataset: str) -> str:
    # The list comes from the environment, since as a setting it would rerun this job when edited.
    others = [
        name for name in json.loads(os.getenv("CONTRACTIVE_DATASETS", "[]")) if name != dataset
    ]
    option = shlex.quote(f"datasets=[{','.join(others)}]")
    without = f"To run the study without {dataset}: snakemake --cores all --config {option}\n"
    return (without if others else "") + "`make demo` works offline."
