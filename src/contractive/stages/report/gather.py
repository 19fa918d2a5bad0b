"""Join the jobs' rows into one table, labelling each with where it came from."""

import csv
from collections.abc import Sequence
from pathlib import Path

from contractive.jobs.job import Job
from contractive.stages.helpers.tables import write_rows

Labels = dict[str, str | int | float]

# The promised first columns, which a table has even without rows.
_COLUMNS = {
    "parzen": ["dataset", "sampler", "step_size", "bandwidth", "log_likelihood", "standard_error"],
    "sensitivity": ["dataset", "model", "sensitivity", "difference", "standard_error"],
    "classification": ["dataset", "model", "fold", "error"],
    "tangent_classifier": ["dataset", "model", "labels", "seed", "error"],
}


def gather(
    job: Job, *, table: Path, parts: Sequence[Path] = (), name: str, labels: list[Labels]
) -> None:
    rows = []
    for own, path in zip(labels, parts, strict=True):
        with path.open(newline="", encoding="utf-8") as file:
            rows += [own | row for row in csv.DictReader(file)]
    write_rows(table, rows, _COLUMNS.get(name, ["dataset"]))
