"""Join the jobs' rows into one table, labelling each with where it came from."""

import csv
from pathlib import Path

from contractive.stages.job import Job
from contractive.stages.tables import write_rows

Labels = dict[str, str | int | float]

# The promised first columns, which a table has even without rows.
_COLUMNS = {
    "sensitivity": ["dataset", "model", "sensitivity", "difference", "standard_error"],
    "classification": ["dataset", "model", "fold", "error"],
    "tangent_classifier": ["dataset", "model", "labels", "seed", "error"],
}


def gather(job: Job, table: Path, /, *, name: str, parts: list[tuple[Labels, Path]]) -> None:
    rows = []
    for labels, path in parts:
        with path.open(newline="", encoding="utf-8") as file:
            rows += [labels | row for row in csv.DictReader(file)]
    write_rows(table, rows, _COLUMNS.get(name, ["dataset"]))
