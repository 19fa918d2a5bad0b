"""Fetch, verify, split and preprocess a data set."""

import json
import os
import shlex
from pathlib import Path

from pydantic import ImportString

from contractive.data.preprocessing import preprocess
from contractive.data.sources import DataError
from contractive.errors import UserError
from contractive.settings import Data
from contractive.stages.job import Job
from contractive.stages.tables import write_rows


def prepare(
    job: Job,
    prepared: Path,
    summary: Path,
    /,
    *,
    reader: ImportString,
    settings: Data,
    content: str | None,
) -> None:
    """`content` is the hash of a file that has no published one: only the fingerprint uses it."""
    try:
        dataset = preprocess(reader.read(settings), settings.preprocessing)
    except DataError as fault:
        raise UserError(f"{fault}\n{_ways_round(prepared.parent.name)}") from None
    dataset.save(prepared)
    description = dataset.description
    row = {
        **{part: len(getattr(dataset, part)) for part in ("train", "valid", "test")},
        "width": dataset.train.shape[1],
        "image_shape": json.dumps(description.image_shape),
        "scaling": json.dumps(description.scaling),
        "reader": settings.reader,
        "faces": description.faces,
        "labelled": dataset.train_labels is not None,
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
