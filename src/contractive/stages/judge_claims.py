"""The verdict on each claim of the paper and, given its tables, of the lecture."""

from pathlib import Path

import pandas as pd

from contractive.evaluation.claims import lecture, paper
from contractive.report.results import read_table
from contractive.settings.study import Verdicts
from contractive.stages.job import Job


def judge_claims(job: Job, verdicts: Path, /, *, tables: dict[str, Path], rules: Verdicts) -> None:
    evidence = {name: read_table(path) for name, path in tables.items()}
    found = [paper.judge(evidence, rules)]
    if "features" in evidence:
        found.append(lecture.judge(evidence, rules, len(paper.CLAIMS) + 1))
    pd.concat(found).to_csv(verdicts, index=False)
