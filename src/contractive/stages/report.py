"""Assemble the executed chapters into one page, with what everything before it cost."""

import json
from pathlib import Path

import pandas as pd

from contractive.report.page import render
from contractive.stages.job import Job


def report(
    job: Job,
    page: Path,
    cost: Path,
    /,
    *,
    study: str,
    chapters: list[Path],
    template: Path,
    style: Path,
) -> None:
    costs = _costs(Path(study), chapters)
    costs.to_csv(cost, index=False)
    page.write_text(render(chapters, costs, template, style), encoding="utf-8")


def _costs(study: Path, targets: list[Path]) -> pd.DataFrame:
    """The cost record of every job that the targets depend on."""
    paths = sorted(study.glob("**/.jobs/**/cost.json"), key=lambda path: path.stat().st_mtime)
    records = [json.loads(path.read_bytes()) for path in paths]
    makers = {
        output: number for number, record in enumerate(records) for output in record["outputs"]
    }
    needed, pending = set(), list(map(str, targets))
    while pending:
        if (maker := makers.get(pending.pop())) is not None and maker not in needed:
            needed.add(maker)
            pending += records[maker]["inputs"]
    columns = ["rule", "job", "seconds", "peak_mb", "device"]
    return pd.DataFrame([records[number] for number in sorted(needed)], columns=columns)
