"""The verdict on each of the paper's claims."""

from pathlib import Path

from contractive.evaluation.claims import judge
from contractive.report.results import read_table
from contractive.settings import Verdicts
from contractive.stages.job import Job


def judge_claims(job: Job, claims: Path, /, *, tables: dict[str, Path], rules: Verdicts) -> None:
    judge({name: read_table(path) for name, path in tables.items()}, rules).to_csv(
        claims, index=False
    )
