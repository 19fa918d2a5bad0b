"""The verdict on each claim of the paper and, given its tables, of the lecture."""

from pathlib import Path

import pandas as pd

from contractive.evaluation.claims import lecture, paper
from contractive.jobs.job import Job
from contractive.report.results import read_table
from contractive.settings.study import Verdicts


def judge_claims(job: Job, *, verdicts: Path, rules: Verdicts, **tables: Path) -> None:
    evidence = {name: read_table(path) for name, path in tables.items()}
    found = [paper.judge(evidence, rules)]
    if "features" in evidence:
        found.append(lecture.judge(evidence, rules))
    pd.concat(found).to_csv(verdicts, index=False)
