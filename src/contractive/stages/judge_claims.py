"""The verdict on each claim of the paper and, given its tables, of the lecture."""

from pathlib import Path

import pandas as pd

from contractive.evaluation import claims, lecture_claims
from contractive.report.results import read_table
from contractive.settings import Verdicts
from contractive.stages.job import Job


def judge_claims(job: Job, verdicts: Path, /, *, tables: dict[str, Path], rules: Verdicts) -> None:
    evidence = {name: read_table(path) for name, path in tables.items()}
    found = [claims.judge(evidence, rules)]
    if "features" in evidence:
        found.append(lecture_claims.judge(evidence, rules, len(claims.CLAIMS) + 1))
    pd.concat(found).to_csv(verdicts, index=False)
