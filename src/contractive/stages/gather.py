"""Join the jobs' rows into one table, labelling each with where it came from."""

import csv
from pathlib import Path

from contractive.stages.job import Job
from contractive.stages.tables import write_rows

Labels = dict[str, str | int | float]

# The promised columns of the tables that a study may have no rows for.
_COLUMNS = {
    "sensitivity": ["dataset", "model", "sensitivity", "difference", "standard_error"],
    "classification": ["dataset", "model", "fold", "error"],
}


def gather(job: Job, table: Path, /, *, name: str, parts: list[tuple[Labels, Path]]) -> None:
    rows = []
    for labels, path in parts:
        with path.open(newline="", encoding="utf-8") as file:
            rows += [labels | row for row in csv.DictReader(file)]
    write_rows(table, rows, _COLUMNS.get(name, ["dataset"]))
