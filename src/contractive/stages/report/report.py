"""Assemble the executed chapters into one page, with what everything before it cost."""

from pathlib import Path
from typing import Any

import pandas as pd

from contractive.jobs.job import Job
from contractive.report.page import render


def report(
    job: Job,
    *,
    chapters: list[Path],
    template: Path,
    style: Path,
    page: Path,
    cost: Path,
    subject: str,
    history: list[dict[str, Any]],
) -> None:
    needs = {"report": {"chapter"}}
    for earlier in history:
        needs.setdefault(earlier["rule"], set()).update(earlier["needs"])
    columns = ["rule", "job", "seconds", "peak_mb", "device", "cpu_seconds"]
    costs = pd.DataFrame(history, columns=columns)
    costs.to_csv(cost, index=False)
    page.write_text(render(subject, chapters, costs, needs, template, style), encoding="utf-8")
