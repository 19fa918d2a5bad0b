"""Fetch, verify, split and preprocess a data set."""

import json
import os
import shlex
from pathlib import Path
from typing import Any

from pydantic import ImportString

from contractive.data.scaling import fit_contrast, normalise_contrast
from contractive.data.sources import DataError
from contractive.errors import UserError
from contractive.settings.data import Data
from contractive.stages.job import Job
from contractive.stages.tables import write_rows


def prepare(
    job: Job,
    prepared: Path,
    summary: Path,
    /,
    *,
    reader: ImportString[Any],
    settings: Data,
    dataset: str,
    content: str | None,
) -> None:
    """`content` is the hash of a file that has no published one: only the fingerprint uses it."""
    try:
        rows = reader.read(settings)
    except DataError as fault:
        if settings.reader == "own":
            raise
        raise UserError(f"{fault}\n{_ways_round(dataset)}") from None
    description = rows.description
    if settings.preprocessing != "none":
        description.scaling.update(fit_contrast(rows.train, settings.preprocessing))
        for part in (rows.train, rows.valid, rows.test):
            normalise_contrast(part, description.scaling)
    rows.save(prepared)
    row = {
        **{part: len(getattr(rows, part)) for part in ("train", "valid", "test")},
        "width": rows.train.shape[1],
        "image_shape": json.dumps(description.image_shape),
        "scaling": json.dumps(description.scaling),
        "columns": json.dumps(description.columns),
        "repeats": description.repeats,
        "reader": settings.reader,
        "faces": description.faces,
        "labelled": rows.train_labels is not None,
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
