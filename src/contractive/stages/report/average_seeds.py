"""One of the paper's tables, as its mean over the training seeds."""

from pathlib import Path

from contractive.jobs.job import Job
from contractive.report.results import read_table
from contractive.report.seeds import average


def average_seeds(job: Job, *, by_seed: Path, table: Path, name: str) -> None:
    average(name, read_table(by_seed)).to_csv(table, index=False)
