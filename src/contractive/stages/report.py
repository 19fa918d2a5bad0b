"""Assemble the executed chapters into one page, with what everything before it cost."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from contractive.report.page import render
from contractive.stages.job import Job

Record = dict[str, Any]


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
    paths = sorted(Path(study).glob("**/.jobs/**/cost.json"), key=lambda path: path.stat().st_mtime)
    records = [json.loads(path.read_bytes()) for path in paths]
    makers = {output: record for record in records for output in record["outputs"]}

    # Walk back from the chapters, since the folder may hold jobs of other targets too.
    used: dict[str, Record] = {}
    needs: dict[str, set[str]] = {}
    pending: list[Record] = [{"rule": "report", "inputs": list(map(str, chapters))}]
    while pending:
        record = pending.pop()
        sources = [makers[path] for path in record["inputs"] if path in makers]
        needs.setdefault(record["rule"], set()).update(
            {own["rule"] for own in sources} - {record["rule"]}
        )
        fresh = {own["outputs"][0]: own for own in sources if own["outputs"][0] not in used}
        used |= fresh
        pending += fresh.values()

    columns = ["rule", "job", "seconds", "peak_mb", "device"]
    costs = pd.DataFrame(used.values(), columns=columns).sort_values(["rule", "job"])
    costs.to_csv(cost, index=False)
    page.write_text(render(chapters, costs, needs, template, style), encoding="utf-8")
